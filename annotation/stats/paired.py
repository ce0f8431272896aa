"""Whether one system scores above another on the same chats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotation.deferred import pd
from annotation.stats.ballots import Floats

# Round to this many places, or floating-point error would break ties between equal differences.
PLACES = 9
MOST_EXACT = 50  # above this many differences, SciPy too takes the normal approximation


@dataclass(frozen=True)
class Wilcoxon:
    statistic: float  # the smaller of the two sums of ranks
    p: float
    side: int  # 1 if the positive differences have the larger sum, -1 if the negative, else 0


def wilcoxon(differences: Floats) -> Wilcoxon:
    """The two-sided signed-rank test, which leaves zeros out. With only zeros, p is 1."""
    # Here, since it would slow every start. `scipy.stats` would add a second to the first page.
    from scipy import special

    rounded = differences.round(PLACES)
    differing = rounded[rounded != 0]
    ranks = np.asarray(pd.Series(abs(differing)).rank(), dtype=np.float64)
    above, below = float(ranks[differing > 0].sum()), float(ranks[differing < 0].sum())
    if len(differing) > MOST_EXACT:
        p = 2 * float(special.ndtr(-abs(above - below) / np.sqrt(ranks @ ranks)))
    else:
        p = _exact_p(ranks, min(above, below))
    return Wilcoxon(min(above, below), p, int(np.sign(above - below)))


def least_p(differences: Floats) -> float:
    """The smallest p that a paired test can give: the chance that all non-zero signs agree."""
    return min(2 * 0.5 ** int(np.count_nonzero(differences.round(PLACES))), 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment, which bounds the chance of any false finding among the tests.

    0.01, 0.04 and 0.03 become 0.03, 0.06 and 0.06.
    """
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(p) for p in adjusted[np.argsort(order)]]


def _exact_p(ranks: Floats, statistic: float) -> float:
    """The exact p over all assignments of signs. SciPy's exact method does not allow ties."""
    chances = np.zeros(round(2 * ranks.sum()) + 1)  # of each sum, doubled as ties give half ranks
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, round(2 * rank))) / 2
    return min(2 * float(chances[: round(2 * statistic) + 1].sum()), 1)
