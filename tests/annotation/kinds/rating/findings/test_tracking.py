"""Which metric follows the raters. All ratings and scores are simulated."""

import numpy as np
import pytest
from scipy import stats

from annotation.kinds.rating.findings.finding import Finding
from annotation.questions.types import Scale
from annotation.stats import correlations
from tests.support.comparisons import compared, metric

SOURCES = 60
DRAW = np.random.default_rng(0)
RATINGS = {"a": DRAW.integers(2, 6, SOURCES), "b": DRAW.integers(1, 5, SOURCES)}


def noisy(label, noise, *, times=1, bonus=0, seed=0, sources=SOURCES, **more):
    draw = np.random.default_rng(seed)

    def score(source, name):
        return times * RATINGS[name][source] + draw.normal(0, noise) + bonus * (name == "b")

    return metric(label, "ab", score, sources=sources, **more)


def tracking(*metrics, better="higher", sources=SOURCES):
    found = compared(
        [Scale("q", "Q", "", better=better)],
        "ab",
        lambda source, rater, name: {"q": RATINGS[name][source]},
        sources=sources,
        metrics=metrics,
    )
    return Finding(found, found.measure()).tracking


def test_the_closest_metric_is_named_with_scipys_rho_and_its_lead():
    sharp = noisy("sharp", 0.3)
    said = tracking(noisy("blunt", 3), sharp, noisy("dull", 4, seed=1))
    by_id = [[RATINGS[name][int(id)] for name in "ab"] for id in sharp.grid.index]
    rho = stats.spearmanr(sharp.grid.to_numpy().ravel(), np.ravel(by_id)).statistic
    assert said.sentences.startswith(
        f"sharp tracks the ratings of “Q” best, and does so closely (ρ = {rho:.2f} ["
    )
    assert said.sentences.endswith("It is clearly ahead of every other metric.")
    assert said.remark == ""
    assert [plot.total for plot in said.plots] == [2 * SOURCES, 2]


def test_a_lead_within_chance_is_not_called_clear():
    said = tracking(noisy("one", 1), noisy("twin", 1), noisy("dull", 9))
    assert said.sentences.endswith("It is not clearly ahead of twin.")


def test_equal_metrics_are_seldom_told_apart():
    draw, sources, clear = np.random.default_rng(1), np.arange(40), 0
    for _ in range(200):
        ratings = draw.normal(size=(40, 3))
        [lead] = correlations.leads(
            [(sources, ratings + draw.normal(size=(40, 3)), ratings) for _ in range(2)]
        )
        clear += not lead.low <= 0 <= lead.high
    assert clear <= 18  # 10 are expected


def test_a_metric_that_favours_the_loser_is_said_to_disagree():
    said = tracking(noisy("fair", 0.3), noisy("biased", 0.3, bonus=2))
    assert said.remark == (
        "Metrics and people disagree. The raters put a clearly ahead of b on “Q”, but on the same "
        "summaries biased favours b on average."
    )


def test_a_metric_also_disagrees_with_a_lead_that_holds_for_these_raters_only():
    found = compared(
        [Scale("q", "Q", "")],
        "ab",
        lambda source, rater, name: {"q": 5 if (rater, name) == (0, "a") else 3},
        sources=12,
        metrics=[metric("ROUGE", "ab", lambda source, name: source + (name == "b"), sources=12)],
    )
    said = Finding(found, found.measure())
    assert "For these 3 raters only, a is better than b." in said.headline
    assert said.tracking.remark == (
        "Metrics and people disagree. These raters put a clearly ahead of b on “Q”, but on the "
        "same summaries ROUGE favours b on average. Other raters might side with the metrics."
    )


def test_an_imported_metric_may_run_the_other_way_and_one_of_panchs_may_not():
    imported = tracking(noisy("distance", 0.3, times=-1, is_imported=True))
    assert imported.sentences.endswith("Its higher scores go with lower ratings.")
    assert imported.remark == ""
    own = tracking(noisy("ROUGE", 0.3, times=-1))
    assert own.sentences.startswith("No metric agrees with the ratings")
    assert "disagree" in own.remark


def test_where_lower_ratings_are_better_a_good_metric_has_a_negative_rho():
    said = tracking(noisy("wrong", 0.1), noisy("right", 0.5, times=-1), better="lower")
    assert said.sentences.startswith(
        "right tracks the ratings of “Q” best, and does so closely (ρ = −"
    )
    assert (
        "put b clearly ahead of a on “Q”, but on the same summaries wrong favours a" in said.remark
    )


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        (noisy("m", 0, times=0), "one side never varies"),
        (noisy("m", 1, times=0, is_imported=True), "only by chance"),
        (noisy("m", 0.1, sources=3), "Too few chats"),
    ],
)
def test_no_metric_is_recommended_without_evidence(scores, words):
    assert words in tracking(scores).sentences
