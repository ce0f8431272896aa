"""Agreement between raters on a nominal scale. docs/methods.md gives the formulas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class Agreement:
    items: int  # those with two or more votes
    observed: float | None
    fleiss_kappa: float | None
    alpha: float | None
    ac1: float | None


def agreement(counts: Iterable[Sequence[int]]) -> Agreement:
    """Each item is its number of votes in every category of the scale, used or not.

    Items may have unequal numbers of votes. For [(2, 0), (1, 1)], observed agreement is 1/2,
    kappa -1/3, alpha 0 and AC1 1/5.
    """
    rated = [item for item in counts if sum(item) >= 1]
    paired = [item for item in rated if sum(item) >= 2]
    if not paired:
        return Agreement(0, None, None, None, None)
    categories = range(len(paired[0]))
    observed = fmean(_agreeing_pairs(item) for item in paired)
    prevalences = [fmean(item[k] / sum(item) for item in rated) for k in categories]
    chance = sum(share**2 for share in prevalences)
    # Krippendorff weighs an item by its votes, and draws chance pairs without replacement.
    weighted = fmean([_agreeing_pairs(item) for item in paired], [sum(item) for item in paired])
    pooled = [sum(item[k] for item in paired) for k in categories]
    return Agreement(
        items=len(paired),
        observed=observed,
        fleiss_kappa=_beyond_chance(observed, chance),
        alpha=_beyond_chance(weighted, _agreeing_pairs(pooled)),
        ac1=_beyond_chance(observed, (1 - chance) / (len(categories) - 1)),
    )


def _agreeing_pairs(item: Sequence[int]) -> float:
    votes = sum(item)
    return sum(count * (count - 1) for count in item) / (votes * (votes - 1))


def _beyond_chance(observed: float, chance: float) -> float | None:
    return None if chance == 1 else (observed - chance) / (1 - chance)
