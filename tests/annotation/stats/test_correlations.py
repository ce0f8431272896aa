import numpy as np
import pytest
from scipy.stats import spearmanr

from annotation.stats.correlations import over_summaries, over_systems, within_chats
from annotation.stats.intervals import UNDEFINED
from benchmarks.simulated_votes import rated_systems

LEVELS = [over_summaries, within_chats, over_systems]


def test_each_level_is_scipys_spearman_of_its_own_points():
    metric, ratings = rated_systems(12, 5, np.random.default_rng(0))
    [given] = ratings
    expected = [
        spearmanr(metric.ravel(), given.ravel()).statistic,
        np.mean([spearmanr(*chat).statistic for chat in zip(metric, given, strict=True)]),
        spearmanr(metric.mean(axis=0), given.mean(axis=0)).statistic,
    ]
    assert [level(metric, ratings)[0].value for level in LEVELS] == pytest.approx(expected)


def test_a_chat_whose_summaries_all_tie_is_left_out_of_the_mean():
    metric = np.array([[1.0, 2, 3], [1, 2, 3]])
    assert within_chats(metric, np.array([[[1.0, 2, 5], [4, 4, 4]]]))[0].value == 1


@pytest.mark.parametrize("level", LEVELS)
def test_a_criterion_that_is_always_five_has_no_correlation(level):
    metric, ratings = rated_systems(8, 4, np.random.default_rng(0))
    assert level(metric, np.full_like(ratings, 5)) == [UNDEFINED]


@pytest.mark.parametrize("level", [within_chats, over_systems])
def test_two_systems_are_too_few_to_rank(level):
    assert level(*rated_systems(8, 2, np.random.default_rng(0))) == [UNDEFINED]


@pytest.mark.parametrize(("level", "systems"), list(zip(LEVELS, (4, 4, 14), strict=True)))
def test_intervals_hold_the_true_value_about_95_times_in_100(level, systems):
    rng = np.random.default_rng(0)
    truth = level(*rated_systems(50_000, systems, rng))[0].value
    found = [level(*rated_systems(60, systems, rng))[0] for _ in range(200)]
    assert 0.91 <= np.mean([one.low <= truth <= one.high for one in found]) <= 0.99
    assert all(one.low >= -1 and one.high <= 1 for one in found)
