import numpy as np
import pytest
from scipy import optimize

from annotation.stats import bradley_terry
from annotation.stats.preferences import Ranking, Votes, share
from benchmarks.preferences_vary import Study


def votes_of(scores, sources, raters):
    a = np.zeros(len(scores), dtype=int)
    return Votes(a, a + 1, np.array(scores, dtype=float), np.array(sources), np.array(raters))


@pytest.mark.parametrize(
    "wins", [[[0, 7, 1.5], [3, 0, 9], [4.5, 2, 0]], [[0, 5000, 0], [0.5, 0, 9000], [0, 0.5, 0]]]
)
def test_strengths_are_those_that_a_general_optimiser_finds(wins):
    wins = np.array(wins)

    def loss(strengths):
        return (wins * np.logaddexp(0, -np.subtract.outer(strengths, strengths))).sum()

    best = optimize.minimize(loss, np.zeros(3), method="Powell", tol=1e-12).x
    assert bradley_terry.strengths(wins) == pytest.approx(best - best.mean(), abs=1e-4)


def test_independent_votes_give_the_textbook_interval_of_a_log_odds():
    [lead] = Ranking(votes_of([1] * 300 + [0] * 100, range(400), [0] * 400), 2).leads
    half = 1.966 * (1 / 300 + 1 / 100) ** 0.5
    assert (lead.difference.low, lead.difference.high) == pytest.approx(
        (np.log(3) - half, np.log(3) + half), abs=1e-3
    )
    assert lead.p is None


def test_repeating_each_sources_vote_does_not_narrow_an_interval():
    scores = [1] * 30 + [0] * 20
    once = share(votes_of(scores, range(50), [0] * 50))
    often = share(votes_of(scores * 8, [*range(50)] * 8, [0] * 400))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_a_few_unanimous_sources_are_no_finding_and_only_ties_leave_room():
    [lead] = Ranking(votes_of([1] * 12, [*range(4)] * 3, sorted([0, 1, 2] * 4)), 2).leads
    assert (lead.p_sources, lead.p) == (0.125, 0.125)
    tied = Ranking(votes_of([0.5] * 10, range(10), [0, 1] * 5), 2)
    assert tied.strengths[0].low < 0 < tied.strengths[0].high
    assert tied.ranks == [(1, 2), (1, 2)]


def test_raters_tastes_seldom_pass_for_a_difference_between_equal_systems():
    rng, study = np.random.default_rng(0), Study(2, 100, 4, 4)
    leads = [Ranking(study.votes(0, rng), 2).leads[0] for _ in range(200)]
    assert np.mean([lead.holds_for_these_raters for lead in leads]) > 0.25
    assert np.mean([lead.holds_for_other_raters for lead in leads]) < 0.09
