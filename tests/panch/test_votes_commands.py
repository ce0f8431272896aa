import csv
import json

import numpy as np
import pytest

from annotation import campaigns, engine
from annotation.kinds.admissibility.exports import TABLES
from corpora.formats.candidates import CandidateRecord
from tests.support.study import answer, corpus_of, record, team

# Krippendorff's (2011) example, one rater a line.
RATERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
MEASURES = ("observed", "fleiss_kappa", "alpha", "ac1")


@pytest.fixture
def saved(tmp_path):
    def write(*lines, name="votes.csv"):
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    return write


def example(saved, spell=str):
    rows = [
        f"{item},{rater},{'' if label == '.' else spell(label)}"
        for rater, labels in enumerate(RATERS)
        for item, label in enumerate(labels)
    ]
    return saved("item,annotator,label", *rows)


@pytest.mark.parametrize(
    ("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)]
)
def test_agreement_gives_the_published_values_as_plain_numbers(panch, saved, level, alpha):
    file = example(saved, lambda label: int(label) * 4)  # 12 must sort after 8
    found = json.loads(panch("agreement", file, "--level", level, "--json").out)
    assert (found["items"], found["annotators"], found["votes"]) == (12, 4, 41)
    expected = (0.818, 0.761, alpha, 0.775)
    assert [found[name] for name in MEASURES] == pytest.approx(expected, abs=0.0005)
    assert found["intervals"]["alpha"][0] < alpha < found["intervals"]["alpha"][1]
    assert f"level:{level}|categories:5|resampled:items" in found["signature"]


def test_words_are_ranked_only_by_a_scale(panch, saved):
    words = ["awful", "poor", "fair", "good", "best"]
    file = example(saved, lambda label: words[int(label) - 1])
    refused = panch("agreement", file, "--level", "ordinal")
    assert refused.code == 1
    assert "line 2: the label 'awful' is not a number; to rank words" in refused.err
    ranked = panch("agreement", file, "--level", "ordinal", "--scale", ",".join(words), "--json")
    assert json.loads(ranked.out)["alpha"] == pytest.approx(0.815, abs=0.0005)


def test_a_label_off_the_scale_skips_its_row_or_refuses_the_file(panch, saved):
    file = saved("item,annotator,label", "a,x,4", "a,y,4.0", "a,z,44")
    skipped = panch("agreement", file, "--scale", "1-5", "--json")
    assert f"{file}, line 4: the label '44' is not on the --scale (skipped)" in skipped.err
    assert [json.loads(skipped.out)[name] for name in MEASURES] == [1, None, None, 1]
    assert panch("agreement", file, "--scale", "1-5", "--strict").code == 1


def test_without_overlap_everything_is_null_and_it_says_why(panch, saved):
    outcome = panch("agreement", saved("item,annotator,label", "a,x,1", "b,y,2"), "--json")
    assert [json.loads(outcome.out)[name] for name in MEASURES] == [None] * 4
    assert "No item has votes from two annotators" in outcome.err


def test_a_crowd_at_chance_and_a_copied_criterion_are_warned_of(panch, saved):
    rng, rows = np.random.default_rng(0), []
    for item in range(300):
        coherence = np.clip(rng.integers(1, 6) + rng.integers(-1, 2, size=4), 1, 5)[[0, 0, 1, 2]]
        rows += [f"{item // 5},{item},r{n},{coherence[n]},{rng.integers(1, 6)}" for n in range(4)]
    file = saved("source,item,rater,coherence,fluency", *rows)
    outcome = panch("agreement", file, "--level", "interval", "--json")
    found = json.loads(outcome.out)
    assert (found["items"], found["votes"], found["sources"]) == (300, 2400, 60)
    assert found["criteria"]["fluency"]["alpha"] < found["alpha"] < 0.7
    chance, copying = found["warnings"]
    assert chance.startswith("fluency: The annotators as a whole are at chance")
    assert "r0: May be copying annotator r1" in copying
    assert "300 of 300 answers on coherence are identical" in copying
    assert outcome.err == f"{file}: {chance}\n{file}: {copying}\n"
    assert panch("agreement", file).out.count("copying") == 2


def test_criteria_with_different_kinds_of_label_are_not_pooled(panch, saved):
    file = saved("item,rater,true,stars", "a,x,yes,4", "a,y,no,5", "b,x,no,1", "b,y,no,1")
    found = json.loads(panch("agreement", file, "--criteria", "true,stars", "--json").out)
    assert (found["votes"], found["alpha"], found["criteria"]["true"]["observed"]) == (8, None, 0.5)


def test_the_table_copies_out(panch, saved):
    file = example(saved)
    assert r"label & 0.818 [" in panch("agreement", file, "--table", "latex").out
    assert "| label | 0.818 [" in panch("agreement", file, "--table", "markdown").out
    [row] = csv.DictReader(panch("agreement", file, "--table", "csv").out.splitlines())
    assert float(row["Alpha low"]) < float(row["Alpha"]) == 0.743421


@pytest.mark.parametrize("method", ["majority", "dawid-skene"])
def test_aggregate_keeps_labels_as_typed_and_leaves_ties_empty(panch, saved, method):
    votes = ["007,x,-1", "007,y,-1.0", "7,x,NA", "7,y,NA", "=tie,v,-1", "=tie,w,NA"]
    outcome = panch("aggregate", saved("item,annotator,label", *votes), "--method", method)
    assert outcome.out == "item,label\n007,-1\n7,NA\n'=tie,\n"


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_panchs_own_export_reads_as_it_is(sqlite, panch, saved, format):
    candidates = [CandidateRecord(text, n) for n, text in enumerate(["A.", "B.", "A."], start=7)]
    corpus = corpus_of([record("007", candidates=candidates)])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    for member in team(campaign, 5):
        answer(engine.claim(member))
    file = saved("".join(TABLES["votes"].lines(campaign, format)), name=f"votes.{format}")
    outcome = panch("agreement", file, "--json", "--strict")
    found = json.loads(outcome.out)
    assert list(found["criteria"]) == ["content", "truthful", "grammatical"]
    assert (found["items"], found["annotators"], found["votes"]) == (2, 5, 30)
    assert "not read" not in outcome.err
    rows = list(csv.DictReader(panch("aggregate", file).out.splitlines()))
    assert [row["label"] for row in rows] == ["true"] * 9  # the repeat gets its label too
