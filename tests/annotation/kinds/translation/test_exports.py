import io
import json
from collections import Counter
from unittest.mock import ANY
from zipfile import ZipFile

import pytest

from annotation.accounts import members
from annotation.kinds.translation.analysis import corrections
from annotation.kinds.translation.exports import MACHINE_TRANSLATION_COLUMNS
from annotation.models import Translation
from annotation.stats.splits import split_of
from tests.support.study import claim
from tests.support.translation import campaign_of_chats, chat, review, translate, work

CHAT = "Host: Come to the office, Guest\nGuest: Okay #done"
TURNS = ["Office aao, Guest", "Theek #done"]


def submit(campaign, name="asha"):
    assignment = claim(members.add(campaign, name))
    translate(assignment, TURNS)
    return Translation.objects.get(assignment=assignment)


def rows(panch, *flags):
    done = panch("export", "chats", "--table", "translations", "--format", "jsonl", *flags)
    return [json.loads(line) for line in done.out.splitlines()]


def test_a_row_holds_both_sides(database, panch):
    submit(campaign_of_chats([CHAT]))
    assert rows(panch, "--no-pseudonyms") == [
        {
            **{"seconds": ANY, "submitted_at": ANY, "guideline_version": 1},
            **{"id": "0", "document": "0", "split": split_of("0"), "dialogue": CHAT},
            "summary": "The guest is coming.",
            "references": ["The guest is coming."],
            "translation": "Host: Office aao, Guest\nGuest: Theek #done",
            "translated_summary": "Guest aa raha hai.",
            **{"translator": "asha", "status": "submitted", "version": 1},
            **{"suggestions_used": 0, "simulated": False},
            **dict.fromkeys(MACHINE_TRANSLATION_COLUMNS) | {"draft_group": "free"},
        }
    ]
    assert rows(panch)[0]["translator"].startswith("annotator-")


def test_only_finished_work_is_exported_unless_asked(sqlite, panch):
    campaign = campaign_of_chats([CHAT] * 4, review_share=1)
    edited, returned, discarded, _ = (submit(campaign, name) for name in "abcd")
    reviewer = members.add(campaign, "ravi", role="reviewer")
    review(edited, reviewer, texts=["Daftar aao", "Theek", "Aa raha hai."])
    review(returned, reviewer, send_back=True, note="Again")
    review(discarded, reviewer)
    members.remove(discarded.assignment.member, keep_votes=False)
    [row] = rows(panch)
    assert (row["version"], row["translation"]) == (2, "Host: Daftar aao\nGuest: Theek")
    named = rows(panch, "--include-unreviewed", "--no-pseudonyms")
    assert {row["translator"] for row in named} == {"a", "d"}


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_export_with_a_chat_translated_twice_imports_again(sqlite, panch, tmp_path, format):
    campaign = campaign_of_chats([CHAT], twice_share=1)
    submit(campaign), submit(campaign, "bela")
    file = tmp_path / f"out.{format}"
    panch("export", "chats", "--table", "translations", "--out", file)
    assert panch("import", file, "--corpus", "again", "--strict").code == 0
    read = [json.loads(line) for line in panch("inspect", file).out.splitlines()]
    assert [record["id"] for record in read] == ["0", "0#2"]
    assert [turn["text"] for turn in read[1]["translation"]] == TURNS


def test_conll_names_the_tagger_and_is_the_same_before_the_worker_has_run(sqlite, panch):
    campaign = campaign_of_chats([CHAT])
    reviewer = members.add(campaign, "ravi", role="reviewer")
    corrections.correct(
        submit(campaign), reviewer, version_number=1, position=0, start=0, language="hi"
    )
    before = panch("export", "chats", "--table", "tags").out
    work()
    assert panch("export", "chats", "--table", "tags").out == before
    first, second, summary = before.strip().split("\n\n")
    assert "# tagger = paper\n# entities = speakers\n# turn = 1\n" in first
    assert first.splitlines()[-4:] == [
        "1\tOffice\thi\t_\tcorrected",
        "2\taao\thi\t_\t_",
        "3\t,\tother\t_\t_",
        "4\tGuest\tother\tPER\t_",
    ]
    assert second.endswith("2\t#done\tother\t_\t_")
    assert "# turn = summary" in summary


def test_aligned_files_have_a_line_for_each_example(sqlite, panch, tmp_path, signed_in):
    unsummarised = chat("old", CHAT, "Two\nlines\u2028here.", translation=["Aao", "Haan"])
    campaign = campaign_of_chats([CHAT, unsummarised], twice_share=1)
    members.add(campaign, "asha")
    for name in ("asha", "asha", "bela"):
        submit(campaign, name)
    folder = tmp_path / "data"
    panch("export", "chats", "--table", "aligned", "--split", "0/1/0", "--out", folder)
    files = {str(path.relative_to(folder)): path.read_text() for path in folder.glob("*/*")}
    assert len(files) == 18
    assert {path: len(text.splitlines()) for path, text in files.items() if text} == {
        f"{way}/val.{side}": count
        for way, count in (("e2e", 2), ("h2e", 4), ("h2h", 3))
        for side in ("source", "target")
    }
    assert files["h2h/val.source"].startswith("Host: Office aao, Guest <turn> Guest: Theek #done\n")
    client = signed_in(members.add(campaign, "lata", role="lead"))
    address = "/campaigns/chats/export/aligned.zip?split="
    archive = ZipFile(io.BytesIO(client.get(f"{address}0/1/0").getvalue()))
    assert {path: archive.read(path).decode() for path in archive.namelist()} == files
    assert client.get(f"{address}0/0/0").status_code == 400
    assert client.get("/campaigns/chats/export/aligned.csv").status_code == 404


def test_splits_are_near_gupshups_and_follow_the_seed():
    drawn = [split_of(str(number)) for number in range(6831)]
    expected = {"train": 5831, "val": 500, "test": 500}
    assert Counter(drawn) == pytest.approx(expected, abs=70)
    assert drawn != [split_of(str(number), seed=1) for number in range(6831)]


def test_a_chat_keeps_its_split_as_the_corpus_grows(sqlite, panch):
    campaign = campaign_of_chats([CHAT] * 8, twice_share=1)
    flags = ("--split", "1/1/1", "--seed", 7)
    for name in ("asha",) * 4:
        submit(campaign, name)
    before = {(row["document"], row["split"]) for row in rows(panch, *flags)}
    for name in ("asha",) * 4 + ("bela",) * 8:
        submit(campaign, name)
    after = {(row["document"], row["split"]) for row in rows(panch, *flags)}
    assert before < after
    assert len(after) == 8


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--table aligned", "give --out a folder"),
        ("--table tags --format csv", "written as conll"),
        ("--table translations --out a.zip", "end --out in .csv, .xlsx, .jsonl or .parquet"),
        ("--table translations --split 80/20", "not three shares"),
        ("--table votes", "choose from translations, tags, aligned"),
    ],
)
def test_a_wrong_request_says_what_would_work(sqlite, panch, flags, message):
    campaign_of_chats()
    done = panch("export", "chats", *flags.split())
    assert done.code
    assert message in done.err
