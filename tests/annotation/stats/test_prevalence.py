"""What a rare "no" does to each coefficient, against means over simulated studies."""

import numpy as np
import pytest
from scipy.stats import binom

from annotation.stats.agreement import agreement
from benchmarks.simulated_votes import ballots_of

ITEMS, SEATS = 3500, 5


@pytest.mark.parametrize(
    ("yes", "flip", "yes_votes", "observed", "alpha", "ac1"),
    [
        (0.965, 0.01, 0.956, 0.980, 0.767, 0.978),
        (0.965, 0.02, 0.947, 0.961, 0.609, 0.956),
        (0.965, 0.05, 0.919, 0.905, 0.365, 0.888),
        (0.965, 0.10, 0.872, 0.820, 0.193, 0.768),
        (0.5, 0.02, 0.499, 0.961, 0.921, 0.921),
        (0.5, 0.05, 0.500, 0.905, 0.810, 0.810),
        (1, 0.035, 0.965, 0.932, 0, 0.927),  # voting blind
    ],
)
def test_the_same_slips_lower_alpha_and_kappa_far_more_when_most_answers_are_yes(
    yes, flip, yes_votes, observed, alpha, ac1
):
    # Each number of yes votes comes as often as expected, so nothing is drawn at random.
    votes = np.arange(SEATS + 1)
    shares = yes * binom.pmf(votes, SEATS, 1 - flip) + (1 - yes) * binom.pmf(votes, SEATS, flip)
    yeses = np.repeat(votes, np.rint(ITEMS * shares).astype(int))
    found = agreement(ballots_of(np.arange(SEATS) < yeses[:, None, None]))
    estimates = found.yes_rate, found.observed, found.alpha, found.fleiss_kappa, found.ac1
    expected = yes_votes, observed, alpha, alpha, ac1
    assert [one.value for one in estimates] == pytest.approx(expected, abs=0.005)
