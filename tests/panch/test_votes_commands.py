import csv
import json

import numpy as np
import pytest

from annotation.kinds.admissibility.kind import KIND
from annotation.setup import campaigns
from corpora.formats.candidates import CandidateRecord
from tests.support.study import answer, claim, corpus_of, record, team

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


def agreement(panch, *arguments):
    done = panch("agreement", *arguments, "--json")
    assert done.code == 0, done.err
    return json.loads(done.out)


def headed(file, heading):
    file.write_text(file.read_text().replace("label", heading, 1))
    return file


@pytest.mark.parametrize("heading", ["score", "Rating", "fluency", "overallScore", "stars_given"])
def test_numbers_under_a_heading_of_ratings_are_ordinal(panch, saved, heading):
    file = headed(example(saved), heading)
    found = agreement(panch, file)
    assert (found["level"], found["alpha"]) == ("ordinal", pytest.approx(0.815, abs=0.0005))
    asked = agreement(panch, file, "--level", "nominal")
    assert (asked["alpha"], asked["ordinal_alpha"]) == (pytest.approx(0.743, abs=0.0005), None)


@pytest.mark.parametrize("heading", ["label", "topic", "start"])
def test_other_numbers_are_shown_at_both_levels(panch, saved, heading):
    file = headed(example(saved), heading)
    found = agreement(panch, file)
    assert (found["alpha"], found["ordinal_alpha"]) == pytest.approx((0.743, 0.815), abs=0.0005)
    [row] = csv.DictReader(panch("agreement", file, "--table", "csv").out.splitlines())
    assert (row["Alpha"], row["Ordinal alpha"][:5]) == ("0.743421", "0.815")


def test_words_under_a_heading_of_ratings_are_nominal_until_a_scale_ranks_them(panch, saved):
    file = headed(example(saved, lambda label: "abcde"[int(label) - 1]), "rating")
    found, ranked = agreement(panch, file), agreement(panch, file, "--scale", "a,b,c,d,e")
    assert (found["level"], found["ordinal_alpha"], ranked["level"]) == ("nominal", None, "ordinal")


def test_each_criterion_has_its_own_level(panch, saved):
    votes = ["a,x,yes,4,1", "a,y,no,5,2", "b,x,no,1,3", "b,y,no,1,3"]
    file = saved("item,rater,true,stars,topic", *votes)
    text = panch("agreement", file, "--criteria", "true,stars,topic", "--table", "csv").out
    rows = [(row["Level"], bool(row["Ordinal alpha"])) for row in csv.DictReader(text.splitlines())]
    assert rows == [("nominal", False), ("ordinal", True), ("nominal", True)]
    pooled = agreement(panch, file, "--criteria", "stars,topic")
    for level, field in (("nominal", "alpha"), ("ordinal", "ordinal_alpha")):
        asked = agreement(panch, file, "--criteria", "stars,topic", "--level", level)
        assert pooled[field] == asked["alpha"]


def test_chance_is_spoken_of_only_if_it_holds_at_both_levels(panch, saved):
    def warnings(offsets, *arguments):
        """Simulated: each rater is a fixed distance above the truth, or guesses."""
        rng = np.random.default_rng(0)
        rows = [
            f"{item},r{rater},{rng.integers(12) if offset is None else item % 9 + offset}"
            for item in range(300)
            for rater, offset in enumerate(offsets)
        ]
        found = agreement(panch, saved("item,annotator,label", *rows), *arguments)
        return [one.partition(":")[0] for one in found["warnings"] if "chance" in one]

    crowd = ["The annotators as a whole are at chance"]
    assert warnings([0, 1, 2], "--level", "nominal") == warnings([None] * 3) == crowd
    assert warnings([0, 0, 0, 1], "--level", "nominal") == ["Annotator r3"]
    assert warnings([0, 0, 0, None]) == ["Annotator r3"]
    assert warnings([0, 1, 2]) == warnings([0, 0, 0, 1]) == []


def test_a_word_among_ratings_is_a_bad_row_only_in_their_criterion(panch, saved):
    votes = ["a,x,tone,odd", "a,y,tone,odd", "a,x,score,4", "b,x,score,2", "b,y,score,2"]
    file = saved("item,annotator,criterion,label", *votes, "a,y,score,odd")
    done = panch("agreement", file, "--json")
    assert "line 7: the label 'odd' is not a number" in done.err
    assert [own["votes"] for own in json.loads(done.out)["criteria"].values()] == [2, 3]
    assert panch("agreement", file, "--strict").code == 1


@pytest.mark.parametrize(("low", "high"), [("1", "2"), ("no", "yes")])
def test_none_is_a_missing_vote_unless_it_is_among_words_or_on_the_scale(panch, saved, low, high):
    def file(low, high):
        votes = [f"a,x,{low}", f"a,y,{low}", "a,z,None", f"b,x,{high}", f"b,y,{high}", "b,z,NA"]
        return saved("item,annotator,label", *votes)

    done = panch("agreement", file(low, high), "--json", "--strict")
    assert "labels 'NA' or 'None', taken as missing votes: 2" in done.err
    assert [json.loads(done.out)[name] for name in ("votes", "alpha")] == [4, 1]
    listed = agreement(panch, file(low, high), "--scale", f"None,NA,{low},{high}")
    assert (listed["votes"], listed["ordinal_alpha"]) == (6, None)
    assert agreement(panch, file("minor", "major"))["votes"] == 6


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
    latex = panch("agreement", file, "--table", "latex", "--level", "nominal").out
    assert r"label & 0.818 [" in latex
    assert "| label | 0.818 [" in panch("agreement", file, "--table", "markdown").out
    [row] = csv.DictReader(panch("agreement", file, "--table", "csv").out.splitlines())
    assert float(row["Alpha low"]) < float(row["Alpha"]) == 0.743421


@pytest.mark.parametrize("method", ["majority", "dawid-skene"])
def test_aggregate_keeps_labels_as_typed_and_leaves_ties_empty(panch, saved, method):
    votes = ["007,x,-1", "007,y,-1.0", "7,x,NA", "7,y,NA", "=tie,v,-1", "=tie,w,NA"]
    outcome = panch("aggregate", saved("item,annotator,label", *votes), "--method", method)
    assert outcome.out == "item,label\n007,-1\n7,NA\n'=tie,\n"


def test_aggregate_quotes_a_carriage_return_which_would_start_a_row(panch, saved):
    outcome = panch("aggregate", saved("item,annotator,label", '"a\r=1+1",x,fine'))
    assert outcome.out == 'item,label\n"a\r=1+1",fine\n'


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_panchs_own_export_reads_as_it_is(sqlite, panch, saved, format):
    candidates = [CandidateRecord(text, n) for n, text in enumerate(["A.", "B.", "A."], start=7)]
    corpus = corpus_of([record("007", candidates=candidates)])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    for member in team(campaign, 5):
        answer(claim(member))
    file = saved(
        "".join(KIND.tables(campaign)["votes"].lines(campaign, format)), name=f"votes.{format}"
    )
    outcome = panch("agreement", file, "--json", "--strict")
    found = json.loads(outcome.out)
    assert list(found["criteria"]) == ["content", "truthful", "grammatical"]
    assert (found["items"], found["annotators"], found["votes"]) == (2, 5, 30)
    assert "not read" not in outcome.err
    rows = list(csv.DictReader(panch("aggregate", file).out.splitlines()))
    assert [row["label"] for row in rows] == ["true"] * 9  # the repeat gets its label too


@pytest.mark.parametrize("heading", ["label", "adequacy"])
@pytest.mark.parametrize("scale", [(), ("--scale", "0-1000")])
def test_a_slider_may_have_any_number_of_values(panch, saved, heading, scale):
    rows = [f"{n},{who},{2 * n + step}" for n in range(500) for step, who in enumerate("ab")]
    file = saved(f"item,annotator,{heading}", *rows)
    found = json.loads(panch("agreement", file, "--level", "interval", "--json", *scale).out)
    # Each pair is 1 apart. Two different whole numbers below N are N(N + 1) / 6 apart, squared.
    assert found["alpha"] == pytest.approx(1 - 6 / (1000 * 1001), abs=1e-12)
    assert list(found["by_annotator"]) == ["a", "b"]
