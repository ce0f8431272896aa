import numpy as np
import pytest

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
    assert wilcoxon(np.arange(1.0, 7)) == Wilcoxon(0, pytest.approx(2 / 64))


def test_systems_that_never_differ_are_not_told_apart():
    assert wilcoxon(np.array([0.1 + 0.2 - 0.3, 0, 0])) == Wilcoxon(0, 1)


def test_differences_that_are_equal_on_paper_tie():
    thirds = np.array([13 / 3 - 4, 1 - 4 / 3, 2, 3])
    assert abs(thirds[0]) != abs(thirds[1])
    assert wilcoxon(thirds).statistic == 1.5
