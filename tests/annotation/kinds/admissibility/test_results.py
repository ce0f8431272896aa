import csv
import io
import json

import pytest

from annotation.accounts import members
from annotation.engine.sources import reveal
from annotation.kinds.admissibility.generation_order import words_with_steps
from annotation.kinds.admissibility.kind import KIND
from annotation.kinds.admissibility.results import results
from annotation.setup import campaigns
from corpora.formats.candidates import CandidateRecord
from generation.models import Candidate
from tests.support.study import (
    answer,
    answer_everything,
    campaign_of,
    claim,
    corpus_of,
    record,
    submit,
    team,
)

# For each text, how five people vote on the three questions.
VOTES = {
    "Good.": ["yyy", "yyy", "yyy", "yyy", "yyy"],
    # Only two people pass it outright, yet each question has a majority.
    "Split vote.": ["nyy", "yny", "yyn", "yyy", "yyy"],
    "Untrue but fluent.": ["yny", "yny", "yny", "yyy", "yyy"],
}


@pytest.fixture
def judged(database):
    texts = [*VOTES, "Good."]
    candidates = [CandidateRecord(text, length) for length, text in enumerate(texts, start=7)]
    corpus = corpus_of([record("007", candidates=candidates), record("open", candidates=["New."])])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    for number, member in enumerate(team(campaign, 5)):
        assignment = claim(member)
        reveal(assignment)
        answers = [
            {"candidate": c.pk}
            | dict(zip(FIELDS, (v == "y" for v in VOTES[c.text][number]), strict=True))
            for c in Candidate.objects.filter(pk__in=assignment.shown_order)
        ]
        submit(assignment, {"answers": answers})
    answer(claim(member))
    return campaign


FIELDS = ("content", "truthful", "grammatical")


def exported(campaign, table, **options):
    return [
        json.loads(line)
        for line in KIND.tables(campaign)[table].lines(campaign, "jsonl", **options)
    ]


def test_verdicts_are_majorities_per_question_and_undecided_until_the_votes_are_in(judged):
    columns = ("document", "text", "votes", *FIELDS, "admissible")
    assert [tuple(row[c] for c in columns) for row in exported(judged, "verdicts")] == [
        ("007", "Good.", 5, True, True, True, True),
        ("007", "Split vote.", 5, True, True, True, True),
        ("007", "Untrue but fluent.", 5, True, False, True, False),
        ("007", "Good.", 5, True, True, True, True),
        ("open", "New.", 1, None, None, None, None),
    ]


def test_a_tie_is_undecided(database):
    campaign = campaign_of(1, overlap=2, texts=["One."])
    for member, vote in zip(team(campaign, 2), (True, False), strict=True):
        answer_everything(member, truthful=vote)
    [row] = exported(campaign, "verdicts")
    assert (row["votes"], row["content"], row["truthful"], row["admissible"]) == (
        2,
        True,
        None,
        None,
    )


def test_shares_count_every_decided_candidate_overall_and_by_length(judged):
    found = results(judged)
    counts = {name: (one.yes, one.decided) for name, one in found.majority.counts.items()}
    assert counts == {
        "content": (4, 4),
        "truthful": (3, 4),
        "grammatical": (4, 4),
        "admissible": (3, 4),
    }
    assert found.majority.undecided == 1
    by_tokens = {length: group.admissible.share.value for length, group in found.by_tokens.items()}
    assert by_tokens == {7: 1, 8: 1, 9: 0, 10: 1}
    by_words = {n: (g.admissible.yes, g.admissible.decided) for n, g in found.by_words.items()}
    assert by_words == {1: (2, 2), 2: (1, 1), 3: (0, 1)}


def test_a_repeated_text_counts_once_towards_agreement(judged):
    truthful = results(judged).agreement["truthful"]
    assert (truthful.yes_rate.value, truthful.paired_items) == (12 / 16, 3)
    assert truthful.observed.value == pytest.approx((1 + 0.6 + 0.4) / 3)
    assert truthful.alpha.value == pytest.approx(1 - 14 * (4 / 4 + 6 / 4) / (11 * 4))


def test_votes_has_a_row_for_each_candidate_and_annotator(judged):
    rows = exported(judged, "votes")
    assert len({(row["candidate"], row["annotator"]) for row in rows}) == len(rows) == 4 * 5 + 1
    split = [row for row in rows if row["text"] == "Split vote."]
    assert ["".join("ny"[row[f]] for f in FIELDS) for row in split] == VOTES["Split vote."]
    assert {row["same_as"] for row in rows} == {None, rows[0]["candidate"]}


def test_pseudonyms_are_stable_and_hide_names(judged):
    first, second = (exported(judged, "votes", pseudonyms=True) for _ in range(2))
    assert first == second
    assert len({row["annotator"] for row in first}) == 5
    assert "ann-" not in json.dumps(first)


@pytest.mark.parametrize("table", ["votes", "verdicts", "references", "documents", "guidelines"])
def test_csv_has_the_same_columns_and_rows_as_json_lines(judged, table):
    rows = list(csv.DictReader(KIND.tables(judged)[table].lines(judged, "csv")))
    twins = exported(judged, table)
    assert (list(rows[0]), len(rows)) == (list(twins[0]), len(twins))


@pytest.mark.parametrize("table", ["votes", "verdicts"])
def test_csv_keeps_ids_as_text_and_leaves_nulls_empty(judged, table):
    first = next(csv.DictReader(KIND.tables(judged)[table].lines(judged, "csv")))
    assert (first["document"], first["content"], first["same_as"]) == ("007", "true", "")


def test_text_stays_text_in_a_spreadsheet_and_unchanged_in_json_lines(database):
    texts = ["=1+1", "@home", "-5 degrees", 'हाँ 😂, "ok"\nnext\u2028line']
    campaign = campaign_of(1, overlap=1, texts=texts)
    answer_everything(members.add(campaign, "+name"))
    file = "".join(
        KIND.tables(campaign)["votes"].lines(campaign, "csv", is_file=True, pseudonyms=False)
    )
    assert file.startswith("\ufeffdocument,")
    rows = list(csv.DictReader(io.StringIO(file)))
    assert [row["text"] for row in rows] == ["'=1+1", "'@home", "'-5 degrees", texts[3]]
    assert rows[0]["annotator"] == "'+name"
    lines = "".join(KIND.tables(campaign)["votes"].lines(campaign, "jsonl")).splitlines()
    assert [json.loads(line)["text"] for line in lines] == texts


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([" Bo", "J", " calm", "."], [[4, 3], [2, 1]]),
        ([" BoJ", " ", "", "calm."], [[4], [3, 2, 1]]),
        ([" Other", " text", " here", "."], [[], []]),
        (None, [[], []]),
    ],
)
def test_each_word_gets_the_steps_of_its_tokens(tokens, expected):
    candidate = Candidate(text="BoJ calm.", tokens=tokens, order=[4, 3, 2, 1])
    assert [word.steps for word in words_with_steps(candidate)] == expected
