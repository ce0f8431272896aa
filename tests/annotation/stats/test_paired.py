from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from annotation.stats.paired import Wilcoxon, holm, wilcoxon


@pytest.mark.parametrize(
    ("given", "adjusted"),
    [
        ([0.01, 0.04, 0.03], [0.03, 0.06, 0.06]),
        ([0.02, 0.02], [0.04, 0.04]),
        ([0.9, 0.6, 0.001], [1, 1, 0.003]),
        ([0.2], [0.2]),
    ],
)
def test_holm(given, adjusted):
    assert holm(given) == pytest.approx(adjusted)


def test_six_wins_of_six_are_two_of_the_sixty_four_ways():
    assert wilcoxon(np.arange(1.0, 7)) == Wilcoxon(0, pytest.approx(2 / 64), 1)


def test_systems_that_never_differ_are_not_told_apart():
    assert wilcoxon(np.array([0.1 + 0.2 - 0.3, 0, 0])) == Wilcoxon(0, 1, 0)


def test_differences_that_are_equal_on_paper_tie():
    thirds = np.array([13 / 3 - 4, 1 - 4 / 3, 2, 3])
    assert abs(thirds[0]) != abs(thirds[1])
    assert wilcoxon(thirds).statistic == 1.5


@pytest.mark.parametrize("zeros", [0, 10, 200])
@pytest.mark.parametrize("size", [1, 4, 9, 14])
def test_p_is_the_share_of_all_sign_patterns_that_are_as_extreme(size, zeros):
    gaps = np.random.default_rng(size).choice([-2.0, -1, 1, 1, 2, 3], size)
    ranks = pd.Series(abs(gaps)).rank().to_numpy()
    sums = np.array(list(product((-1, 1), repeat=size))) @ ranks
    seen = np.sign(gaps) @ ranks
    found = wilcoxon(np.concatenate([gaps, np.zeros(zeros)]))
    assert (found.p, found.side) == (pytest.approx((abs(sums) >= abs(seen)).mean()), np.sign(seen))


def test_fifty_equal_steps_give_the_sign_test():
    gaps = np.repeat([1.0, -1, 0], [32, 18, 50])
    assert wilcoxon(gaps).p == pytest.approx(stats.binomtest(32, 50).pvalue)


def test_more_differences_take_the_normal_approximation():
    gaps = np.repeat([1.0, -1, 0], [60, 40, 50])
    assert wilcoxon(gaps).p == pytest.approx(2 * stats.norm.sf((60 - 50) / 5))
