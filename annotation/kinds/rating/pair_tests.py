"""Every pair of systems, tested on one criterion or metric."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from annotation.kinds.rating.measures import SUM, Measure
from annotation.reports.cells import Difference, Probability
from annotation.reports.tables import Cell, Coefficient, ReportTable
from annotation.stats import paired
from annotation.stats.ballots import Floats
from annotation.stats.intervals import Estimate, means
from annotation.stats.raters import LEVEL, RatedDifference, over_raters
from generation.models import System


@dataclass(frozen=True)
class Pair:
    higher: System  # by the mean
    lower: System
    gaps: Floats  # one for each chat

    @property
    def name(self) -> str:
        return f"{self.higher.name} − {self.lower.name}"


def pairs(systems: Sequence[System], measure: Measure) -> Iterator[Pair]:
    """Scores against references in two languages do not compare."""
    for both in combinations([system for system in systems if system.pk in measure.grid], 2):
        # On a tie the names decide who is first, so that a release agrees with the page.
        one, other = sorted(both, key=lambda system: system.name)
        gaps = (measure.grid[one.pk] - measure.grid[other.pk]).dropna().to_numpy()
        if len(gaps) and not (measure.metric and one.writes_hinglish != other.writes_hinglish):
            is_ahead = round(gaps.mean(), paired.PLACES) >= 0
            yield Pair(one, other, gaps) if is_ahead else Pair(other, one, -gaps)


def of_metric(tested: Sequence[Pair], measure: Measure) -> ReportTable:
    tests = [paired.wilcoxon(pair.gaps) for pair in tested]
    adjusted = paired.holm([test.p for test in tests])
    rows: list[list[Cell]] = [
        [
            *(pair.name, Difference(_mean(pair.gaps), measure.places), len(pair.gaps)),
            *_wilcoxon_cells(pair, test),
            *(Probability(p), "Yes" if p < LEVEL else "No"),
        ]
        for pair, test, p in zip(tested, tests, adjusted, strict=True)
    ]
    title = f"Paired Wilcoxon tests of {measure.label}"
    note = (
        "Two-sided, on each chat’s own score. The test favours the system whose scores rank "
        "higher, which may not be the one with the higher mean, named first. "
        f"{_on_holm(len(rows))} Brackets hold 95% intervals, bootstrapped over chats with the "
        "systems held fixed, and not corrected."
    )
    if measure.is_pooled:
        title += " sentence scores"
        note += " The table of metrics has corpus scores, which can order two systems differently."
    columns = ("Systems", "Mean difference", "Chats", "W", "p", "Favours", "Holm’s p")
    return ReportTable("tests", title, (*columns, "Significant"), rows, note)


def of_ratings(
    tested: Sequence[Pair], measure: Measure, by_rater: pd.DataFrame, *, widest: float
) -> ReportTable:
    """`by_rater` has a row for each chat and rater, and a column for each system."""
    chats, raters = (pd.factorize(by_rater.index.get_level_values(at))[0] for at in (0, 1))
    rated = []
    for pair in tested:
        gaps = (by_rater[pair.higher.pk] - by_rater[pair.lower.pk]).to_numpy()
        has_both = ~np.isnan(gaps)
        rated.append(over_raters(gaps[has_both], chats[has_both], raters[has_both], widest=widest))
    family = {at: one.p for at, one in enumerate(rated) if one.p is not None}
    adjusted = dict(zip(family, paired.holm(list(family.values())), strict=True))
    rows = [
        _rating_row(pair, own, adjusted.get(at))
        for at, (pair, own) in enumerate(zip(tested, rated, strict=True))
    ]
    note = (
        "Two-sided. W, p and Favours are Wilcoxon’s test over chats, as in GupShup, which holds "
        "for these raters only. The p over raters tests the mean difference, and allows for other "
        f"raters as well as other chats. {_on_holm(len(family), 'the p over raters')} Brackets "
        "hold that test’s 95% intervals, with only the systems held fixed, and not corrected."
    )
    if len(family) < len(rows):
        note += " One rater gives no such test, since it may be only that person’s taste."
    subject = "the four ratings’ sum" if measure.key == SUM else measure.label
    columns = ("Systems", "Mean difference", "Chats", "Raters", "W", "p", "Favours")
    decided = ("p over raters", "Holm’s p", "Significant")
    return ReportTable("tests", f"Paired tests of {subject}", (*columns, *decided), rows, note)


def _mean(gaps: Floats) -> Estimate:
    """With few differences a bootstrap is overconfident, so the interval is widened to 0."""
    [found] = means(gaps[:, None])
    if found.low is None or found.high is None or paired.least_p(gaps) < LEVEL:
        return found
    return Estimate(found.value, min(found.low, 0), max(found.high, 0))


def _rating_row(pair: Pair, rated: RatedDifference, adjusted: float | None) -> list[Cell]:
    test = paired.wilcoxon(pair.gaps)
    verdict = "Untested" if adjusted is None else "Yes" if adjusted < LEVEL else "No"
    if verdict == "Yes" and test.side < 0:  # a bare yes would seem to confirm the Favours column
        verdict = f"Yes, for {pair.higher.name}"
    return [
        *(pair.name, Difference(rated.mean, 2), len(pair.gaps), rated.raters),
        *_wilcoxon_cells(pair, test),
        *(Probability(rated.p), Probability(adjusted), verdict),
    ]


def _wilcoxon_cells(pair: Pair, test: paired.Wilcoxon) -> list[Cell]:
    favoured = {1: pair.higher.name, -1: pair.lower.name}.get(test.side)
    return [Coefficient(test.statistic, 1), Probability(test.p), favoured]


def _on_holm(family: int, corrected: str = "p") -> str:
    return (
        f"Holm’s p is {corrected} corrected for the number of pairs ({family:,}), and significant "
        f"means that it is under {LEVEL}."
    )
