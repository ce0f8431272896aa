"""The table of paired tests. All ratings are simulated."""

import csv
import json

import pandas as pd
import pytest
from scipy import stats

from annotation.kinds.rating import pair_tests
from annotation.kinds.rating.measures import Measure
from annotation.kinds.rating.questions import QUESTIONS
from corpora.formats.scores import ScoreRecord
from corpora.materials import Material
from generation.models import System
from tests.support.people import client_of, lead_of
from tests.support.rating import add_systems, campaign_of, corpus_of, import_scores, rate_everything
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("sqlite")

TWO = {"a": "The guest is coming at 5.", "b": "A guest is coming."}


def only_row(panch, *arguments):
    done = panch("compare", *arguments, "--table", "tests", "--format", "csv")
    [row] = csv.DictReader(done.out.splitlines())
    return row


def scored(gaps):
    """`a` is ahead of `b` by these, on an imported metric."""
    corpus = corpus_of(len(gaps))
    add_systems(corpus, TWO)
    records = [
        ScoreRecord("", str(id), system, "mine", value, "")
        for id, gap in enumerate(gaps)
        for system, value in (("a", 1 + gap), ("b", 1))
    ]
    import_scores(corpus, records)
    return "--corpus", "chats", "--test", "mine"


def test_one_raters_taste_convinces_wilcoxon_and_is_not_significant(panch):
    campaign = campaign_of(12, texts=TWO)
    for name, rating in (("asha", 5), ("bela", 3), ("chand", 3)):
        rate_everything(campaign, name, {"a": rating, "b": 3})
    row = only_row(panch, "pilot", "--test", "fluency")
    # The mean's variance is 0 by chat, 4/9 by rater, and 8/315 unclustered.
    direct = stats.t(2, 2 / 3, (4 / 9 - 8 / 315) ** 0.5)
    assert (float(row["p"]), row["Favours"]) == (2 / 2**12, "a")
    assert float(row["p over raters"]) == float(row["Holm’s p"]) == pytest.approx(2 * direct.cdf(0))
    assert (row["Raters"], row["Significant"]) == ("3", "No")
    ends = [float(row[f"Mean difference {end}"]) for end in ("low", "high")]
    assert ends == pytest.approx(direct.interval(0.95), abs=1e-6)
    assert "holds for these raters only" in panch("compare", "pilot", "--table", "tests").out


def test_a_lead_that_raters_share_is_significant_once_there_are_two(panch):
    campaign = campaign_of(8, texts=TWO)
    rate_everything(campaign, "asha", {"a": 5, "b": 3})
    row = only_row(panch, "pilot")
    assert (row["p over raters"], row["Mean difference low"]) == ("", "")
    assert row["Significant"] == "Untested"
    assert "One rater gives no such test" in panch("compare", "pilot", "--table", "tests").out
    rate_everything(campaign, "bela", {"a": 4, "b": 2})
    assert only_row(panch, "pilot")["Significant"] == "Yes"


def test_a_significant_mean_names_its_side_where_the_ranks_favour_the_other():
    ratings = pd.DataFrame([(5, 1), (3, 4), (3, 4), (3, 4)] * 200, columns=[1, 2], dtype=float)
    measure = Measure("fluency", "Fluency", ratings, criteria=QUESTIONS[2:3])
    pairs = list(pair_tests.pairs([System(pk=1, name="a"), System(pk=2, name="b")], measure))
    by_rater = ratings.set_index([ratings.index, ratings.index // 8])
    row = pair_tests.PairTests(pairs, measure, by_rater).table(Material.CHAT).plain()["a − b"]
    assert (row["Favours"], row["Significant"]) == ("b", "Yes, for a")


def test_an_interval_ends_where_the_scale_does(panch):
    campaign = campaign_of(6, texts=TWO)
    for name, rating in (("asha", 5), ("bela", 2)):
        rate_everything(campaign, name, {"a": rating, "b": 3})
    for key, widest in (("fluency", 4), ("sum", 16)):
        row = only_row(panch, "pilot", "--test", key)
        ends = [row[f"Mean difference {end}"] for end in ("low", "high")]
        assert ends == [f"-{widest}.0", f"{widest}.0"]


def test_four_differing_chats_among_many_equal_ones_are_not_significant(panch):
    row = only_row(panch, *scored([0.5] * 4 + [0] * 16))
    assert (float(row["p"]), row["Significant"]) == (2 / 16, "No")
    assert float(row["Mean difference low"]) == 0


def test_a_system_that_loses_eleven_of_twelve_chats_is_not_the_one_favoured(panch):
    row = only_row(panch, *scored([-0.01] * 11 + [0.9]))
    assert (row["Systems"], row["Favours"], row["Significant"]) == ("a − b", "b", "Yes")


@pytest.mark.parametrize(("gap", "shown"), [(2e-4, "0.00020"), (3e-8, "0.000000030")])
def test_a_significant_difference_is_never_rounded_to_zero(panch, gap, shown):
    arguments = (*scored([gap] * 8), "--table", "tests")
    assert f"| a − b | {shown} [{shown}, {shown}] |" in panch("compare", *arguments).out
    row = json.loads(panch("compare", *arguments, "--format", "json").out)["tests"]["a − b"]
    assert (row["Mean difference"]["value"], row["Significant"]) == (gap, "Yes")


def test_a_title_says_when_sentence_scores_stand_in_for_corpus_scores(panch):
    lead = client_of(lead_of(campaign_of(2)).person)
    work()
    page = lead.get("/campaigns/pilot/results/?test=chrf").text
    assert "<h3>Paired Wilcoxon tests of chrF sentence scores</h3>" in page
    for key, title in (
        ("chrf", "of chrF sentence scores**"),
        ("bleu", "of BLEU sentence scores**"),
        ("rouge1", "of ROUGE-1**"),
    ):
        assert title in panch("compare", "pilot", "--table", "tests", "--test", key).out
