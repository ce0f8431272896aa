import csv

import pytest

from annotation.setup import campaigns
from corpora.models import Corpus, Document
from generation.models import Candidate
from tests.support.files import workbook
from tests.support.rating import exported
from tests.support.study import answer_everything, team

MIXED = "id,source\n1,Rain.\n2,\n1,Snow.\n3,Hail.\n"
TOKENISED = "id,source,summary,candidate\n1,The town 's zoo opened .,Zoo opens .,Zoo 's open .\n"


@pytest.fixture
def load(sqlite, panch, tmp_path):
    def load(data, *options, name="a.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return panch("import", tmp_path / name, "--corpus", "news", *options)

    return load


def stored(*fields):
    return list(Document.objects.order_by("pk").values_list("external_id", *fields))


def test_problem_rows_are_listed_and_the_rest_is_imported(load, tmp_path):
    done = load(MIXED, "--problems", tmp_path / "problems.csv")
    assert (done.code, stored("source")) == (0, [("1", "Rain."), ("3", "Hail.")])
    assert "a.csv, line 3: the source is empty (skipped)" in done.err
    with (tmp_path / "problems.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [
            ["place", "cause", "outcome"],
            ["line 3", "the source is empty", "skipped"],
            ["line 4", "the id '1' has another text at line 2", "skipped"],
        ]


@pytest.mark.parametrize(
    ("option", "code", "said"),
    [("--preview", 0, "It would be: 2 documents added"), ("--strict", 1, "refused under --strict")],
)
def test_a_preview_or_a_refusal_stores_nothing(load, option, code, said):
    done = load(MIXED, option)
    assert (done.code, said in done.err, "line 4" in done.err) == (code, True, True)
    assert not Corpus.objects.exists()


def test_strict_also_refuses_a_row_that_differs_from_a_stored_one(load):
    load("id,source\n1,Rain.")
    assert load("id,source\n1,Snow.\n2,Hail.", "--strict").code == 1
    assert stored("source") == [("1", "Rain.")]


def test_half_an_emoji_and_a_nul_are_refused_with_their_line_numbers(load):
    done = load('{"text": "hi \\ud83d"}\n{"text": "ok"}\n{"text": "a\\u0000b"}', name="a.jsonl")
    assert "line 1: the source holds half of an emoji" in done.err
    assert "line 3: the source holds a NUL character" in done.err
    assert stored("source") == [("2", "ok")]


def test_ids_and_texts_that_look_like_numbers_or_gaps_are_stored_as_typed(load):
    rows = [("007", "NA"), ("7", "null"), ("7.0", "None"), ("NA", "nan"), ("nan", "na"), ("0", "0")]
    load("\n".join(map(",".join, [("id", "source"), *rows])))
    assert stored("source") == rows


def test_a_sheet_and_its_columns_can_be_named(load):
    data = workbook(March=[["source"], ["Rain."]], April=[["Key", "Body"], ["k1", "Snow."]])
    options = ["--sheet", "April", "--column", "Key=ID", "--column", "body=source"]
    assert load(data, *options, name="a.xlsx").code == 0
    assert stored("source") == [("k1", "Snow.")]


def test_a_detokenised_import_keeps_the_original_and_knows_it_again(load):
    load(TOKENISED, "--detokenize")
    for options in ([], ["--detokenize"]):
        assert "0 documents added, 1 there already, 0 candidate" in load(TOKENISED, *options).err
    assert stored("source", "original_source", "summary", "original_summary") == [
        ("1", "The town's zoo opened.", "The town 's zoo opened .", "Zoo opens.", "Zoo opens .")
    ]
    assert list(Candidate.objects.values_list("text", "original_text")) == [
        ("Zoo's open.", "Zoo 's open .")
    ]


def test_line_aligned_files_are_named_by_options(load, tmp_path):
    options = []
    for role, text in {
        "summaries": "Wet.\nWet.",
        "candidates": "A.\nB.",
        "verdicts": "1\n0",
    }.items():
        (tmp_path / role).write_text(text)
        options += [f"--{role}", tmp_path / role]
    assert "1 of 2 admissible" in load("Rain.\nRain.", *options, name="input.txt").err
    assert stored("source", "summary") == [("1", "Rain.", "Wet.")]
    assert "go with --candidates" in load("Rain.", *options[-2:], name="input.txt").err


def test_importing_again_adds_nothing_and_never_changes_what_was_judged(load):
    first = "id,source,candidate\n1,It rained.,Rain.\n2,It snowed.,Snow.\n"
    load(first)
    campaign = campaigns.create("pilot", kind="admissibility", corpus=Corpus.objects.get())
    answer_everything(*team(campaign, 1))
    judged = exported(campaign, "verdicts", "source", "text", "votes")
    assert judged == [("It rained.", "Rain.", 1), ("It snowed.", "Snow.", 1)]
    assert "0 documents added, 2 there already, 0 candidate sets" in load(first).err
    said = load(first.replace("rained", "poured").replace("Snow.", "Sleet.")).err
    assert "line 2: the id '1' is already stored with another source" in said
    assert exported(campaign, "verdicts", "source", "text", "votes") == judged
