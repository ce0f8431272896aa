"""Every pair of systems, tested on one criterion or metric."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from annotation.deferred import pd
from annotation.kinds.rating.measures import Measure
from annotation.reports.cells import Difference, Probability, ShareDifference
from annotation.reports.tables import Cell, Coefficient, ReportTable
from annotation.stats import paired
from annotation.stats.ballots import Floats
from annotation.stats.intervals import Estimate, means
from annotation.stats.raters import LEVEL, RatedDifference, over_raters
from corpora.materials import Material
from generation.models import System


@dataclass(frozen=True)
class Pair:
    first: System  # it has the better mean, or the higher where neither end is better
    second: System
    gaps: Floats  # the first's value less the second's, for each source
    sign: int  # that of a gap in favour of the first

    @property
    def name(self) -> str:
        return f"{self.first.name} − {self.second.name}"

    @cached_property
    def wilcoxon(self) -> paired.Wilcoxon:
        return paired.wilcoxon(self.gaps)

    @property
    def favoured(self) -> System | None:
        """By the ranks of the gaps, which can go against the means."""
        return {1: self.first, -1: self.second}.get(self.sign * self.wilcoxon.side)


def pairs(systems: Sequence[System], measure: Measure) -> Iterator[Pair]:
    """Scores against references in two languages do not compare."""
    values = {pk: own.to_numpy() for pk, own in measure.grid.items()}
    for both in combinations([system for system in systems if system.pk in values], 2):
        # On a tie the names decide who is first, so that a release agrees with the page.
        one, other = sorted(both, key=lambda system: system.name)
        gaps = values[one.pk] - values[other.pk]
        gaps, sign = gaps[~np.isnan(gaps)], measure.sign
        if len(gaps) and not (measure.metric and one.writes_hinglish != other.writes_hinglish):
            is_ahead = sign * round(gaps.mean(), paired.PLACES) >= 0
            yield Pair(one, other, gaps, sign) if is_ahead else Pair(other, one, -gaps, sign)


@dataclass(frozen=True)
class PairTests:
    """All pairs on one measure, which are one family for Holm's correction."""

    pairs: Sequence[Pair]
    measure: Measure
    # For ratings: a row for each source and rater, and a column for each system.
    by_rater: pd.DataFrame | None = None

    @cached_property
    def holm_over_sources(self) -> list[float]:
        return paired.holm([pair.wilcoxon.p for pair in self.pairs])

    @cached_property
    def over_raters(self) -> list[RatedDifference]:
        if (table := self.by_rater) is None:
            return []
        sources, raters = (pd.factorize(table.index.get_level_values(at))[0] for at in (0, 1))
        values, widest = {pk: own.to_numpy() for pk, own in table.items()}, self.measure.widest_gap
        found = []
        for pair in self.pairs:
            gaps = values[pair.first.pk] - values[pair.second.pk]
            known = ~np.isnan(gaps)
            found.append(over_raters(gaps[known], sources[known], raters[known], widest=widest))
        return found

    @cached_property
    def holm_over_raters(self) -> dict[int, float]:
        """By the pair's index. One that a single person rated has none."""
        family = {at: one.p for at, one in enumerate(self.over_raters) if one.p is not None}
        return dict(zip(family, paired.holm(list(family.values())), strict=True))

    def table(self, material: Material) -> ReportTable:
        return self._of_metric(material) if self.by_rater is None else self._of_ratings(material)

    def _of_metric(self, material: Material) -> ReportTable:
        measure = self.measure
        rows: list[list[Cell]] = [
            [
                *(pair.name, Difference(_mean(pair.gaps), measure.places), len(pair.gaps)),
                *_wilcoxon_cells(pair),
                *(Probability(p), "Yes" if p < LEVEL else "No"),
            ]
            for pair, p in zip(self.pairs, self.holm_over_sources, strict=True)
        ]
        title = f"Paired Wilcoxon tests of {measure.label}"
        note = (
            f"Two-sided, on each {material.noun}’s own score. The test favours the system whose "
            "scores rank higher, which may not be the one with the higher mean, named first. "
            f"{_on_holm(len(rows))} Brackets hold 95% intervals, bootstrapped over "
            f"{material.plural} with the systems held fixed, and not corrected."
        )
        if measure.is_pooled:
            title += " sentence scores"
            note += (
                " The table of metrics has corpus scores, which can order two systems differently."
            )
        sizes = ("Systems", "Mean difference", material.plural.capitalize())
        columns = (*sizes, "W", "p", "Favours", "Holm’s p", "Significant")
        return ReportTable("tests", title, columns, rows, note)

    def _of_ratings(self, material: Material) -> ReportTable:
        measure, adjusted, sources = self.measure, self.holm_over_raters, material.plural
        rows = [
            _rating_row(pair, own, adjusted.get(at), is_share=measure.is_share)
            for at, (pair, own) in enumerate(zip(self.pairs, self.over_raters, strict=True))
        ]
        side = "Ranks higher" if measure.better == "neither" else "Favours"
        note = (
            f"Two-sided. W, p and {side} are Wilcoxon’s test over {sources}, as in GupShup, which "
            "holds for these raters only. The p over raters tests the mean difference, and allows "
            f"for other raters as well as other {sources}. "
            f"{_on_holm(len(adjusted), 'the p over raters')} Brackets hold that test’s 95% "
            "intervals, with only the systems held fixed, and not corrected."
        )
        if measure.better == "lower":
            note += " Lower is better, so the system with the lower mean is named first."
        if measure.is_share:
            note += " Differences are in percentage points (pp)."
        if len(adjusted) < len(rows):
            note += " One rater gives no such test, since it may be only that person’s taste."
        columns = ("Systems", "Mean difference", sources.capitalize(), "Raters", "W", "p", side)
        decided = ("p over raters", "Holm’s p", "Significant")
        title = f"Paired tests of {measure.subject}"
        return ReportTable("tests", title, (*columns, *decided), rows, note)


def _mean(gaps: Floats) -> Estimate:
    """With few differences a bootstrap is overconfident, so the interval is widened to 0."""
    [found] = means(gaps[:, None])
    if found.low is None or found.high is None or paired.least_p(gaps) < LEVEL:
        return found
    return Estimate(found.value, min(found.low, 0), max(found.high, 0))


def _rating_row(
    pair: Pair, rated: RatedDifference, adjusted: float | None, *, is_share: bool
) -> list[Cell]:
    verdict = "Untested" if adjusted is None else "Yes" if adjusted < LEVEL else "No"
    if verdict == "Yes" and pair.favoured is pair.second:  # a bare yes would seem to confirm that
        verdict = f"Yes, for {pair.first.name}"
    gap = ShareDifference(rated.mean) if is_share else Difference(rated.mean, 2)
    return [
        *(pair.name, gap, len(pair.gaps), rated.raters),
        *_wilcoxon_cells(pair),
        *(Probability(rated.p), Probability(adjusted), verdict),
    ]


def _wilcoxon_cells(pair: Pair) -> list[Cell]:
    test, favoured = pair.wilcoxon, pair.favoured
    return [
        Coefficient(test.statistic, 1),
        Probability(test.p),
        favoured.name if favoured else None,
    ]


def _on_holm(family: int, corrected: str = "p") -> str:
    return (
        f"Holm’s p is {corrected} corrected for the number of pairs ({family:,}), and significant "
        f"means that it is under {LEVEL}."
    )
