import numpy as np
import pytest
from scipy import stats

from annotation.stats.paired import wilcoxon
from annotation.stats.raters import over_raters
from benchmarks.simulated_votes import RatedPair


def of_grid(grid):
    """A row for each source and a column for each rater; NaN where they did not rate it."""
    grid = np.array(grid, dtype=float)
    sources, raters = np.nonzero(~np.isnan(grid))
    return over_raters(grid[sources, raters], sources, raters)


def test_a_full_grid_follows_from_the_variances_of_its_margins():
    grid = np.random.default_rng(0).integers(-1, 3, (30, 4)) + np.array([0, 0, 1, 2])
    by_source, by_rater = (stats.sem(grid.mean(axis=axis)) ** 2 for axis in (1, 0))
    variance = by_source + by_rater - stats.sem(grid.ravel()) ** 2
    freedom = max(variance**2 / (by_source**2 / 29 + by_rater**2 / 3), 3)
    student = stats.t(freedom, grid.mean(), variance**0.5)
    found = of_grid(grid)
    assert (found.p, found.raters) == (pytest.approx(2 * student.cdf(0)), 4)
    assert (found.mean.low, found.mean.high) == pytest.approx(student.interval(0.95))


def test_a_new_rater_for_every_source_gives_nearly_students_test():
    gaps = np.random.default_rng(0).normal(0.1, 1, 400)
    found = over_raters(gaps, np.arange(400), np.arange(400))
    assert found.p == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)


def test_one_raters_taste_is_no_finding():
    grid = np.tile([2, 0, 0], (200, 1))
    assert wilcoxon(grid.mean(axis=1)).p < 1e-9
    found = of_grid(grid)
    # With so many sources, it is all but Student's test of the three raters' means.
    assert found.p == pytest.approx(stats.ttest_1samp([2, 0, 0], 0).pvalue, abs=0.001)
    assert found.mean.low < 0


def test_one_rater_gives_no_test_and_no_interval():
    found = of_grid([[1], [2]] * 20)
    assert (found.mean.value, found.mean.low, found.p) == (1.5, None, None)


def test_every_source_counts_alike_however_many_rated_it():
    assert of_grid([[3, np.nan, np.nan], [0, 0, 0]]).mean.value == 1.5


@pytest.mark.parametrize(
    ("differing", "equal", "p"), [(1, 0, 1), (3, 0, 2 / 8), (5, 0, 2 / 32), (0, 9, 1)]
)
def test_a_few_unanimous_sources_prove_no_more_than_as_many_coins(differing, equal, p):
    found = of_grid([[1, 1, 1]] * differing + [[0, 0, 0]] * equal)
    assert (found.p, found.mean.low or 0) == (p, 0)


@pytest.mark.parametrize(
    "study",
    [
        *(RatedPair(100, 3, 3), RatedPair(100, 5, 5), RatedPair(500, 5, 5)),
        *(RatedPair(100, 10, 3), RatedPair(100, 60, 3), RatedPair(300, 30, 1)),
        *(RatedPair(100, 2, 2), RatedPair(200, 10, 2, skew=2)),
    ],
    ids=str,
)
def test_equal_systems_are_called_different_in_at_most_8_of_100_studies(study):
    rng = np.random.default_rng(0)
    assert np.mean([over_raters(*study.differences(0, rng)).p < 0.05 for _ in range(600)]) <= 0.08


def test_the_simulation_misleads_wilcoxon_and_many_raters_find_a_real_gap():
    rng = np.random.default_rng(0)
    few = (RatedPair(100, 3, 3).differences(0, rng)[0].reshape(100, 3) for _ in range(200))
    assert np.mean([wilcoxon(gaps.mean(axis=1)).p < 0.05 for gaps in few]) > 0.3
    many = (RatedPair(100, 60, 3).differences(0.8, rng) for _ in range(200))
    assert np.mean([over_raters(*study).p < 0.05 for study in many]) > 0.9
