"""Whether one system scores above another on the same chats."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotation.stats.ballots import Floats

# Differences of means that are equal on paper can differ in their last bits, which breaks ties.
PLACES = 9


@dataclass(frozen=True)
class Wilcoxon:
    statistic: float  # the smaller of the two sums of ranks
    p: float


def wilcoxon(differences: Floats) -> Wilcoxon:
    """SciPy's two-sided signed-rank test, which leaves zeros out. With only zeros, p is 1."""
    from scipy import stats  # here, since it would add half a second to every start

    rounded = differences.round(PLACES)
    if not rounded.any():
        return Wilcoxon(0.0, 1.0)
    found = stats.wilcoxon(rounded)
    return Wilcoxon(float(found.statistic), float(found.pvalue))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them is at most the level used.

    0.01, 0.04 and 0.03 become 0.03, 0.06 and 0.06.
    """
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(p) for p in adjusted[np.argsort(order)]]
