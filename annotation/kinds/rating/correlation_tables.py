"""How alike each metric and the raters rank summaries and systems."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from annotation.deferred import pd
from annotation.kinds.rating.measures import Measure
from annotation.reports.cells import with_best_marked
from annotation.reports.tables import Cell, Coefficient, ReportTable
from annotation.stats import correlations
from annotation.stats.ballots import Floats
from annotation.stats.intervals import Estimate
from corpora.materials import Material

Correlate = Callable[[Floats, Floats], list[Estimate]]
LEVELS: dict[str, tuple[str, str, Correlate]] = {
    "summary-level": ("Summary level", "over all rated summaries", correlations.over_summaries),
    "within-chats": (
        "Summary level, within {plural}",
        "over the systems’ summaries of each {noun}, averaged over the {plural} in which neither "
        "side is tied throughout",
        correlations.within_chats,
    ),
    "system-level": (
        "System level",
        "over the systems’ means on the rated {plural}",
        correlations.over_systems,
    ),
}


@dataclass(frozen=True)
class RatedScores:
    """A metric's scores of the summaries that were rated."""

    metric: Measure
    scores: pd.DataFrame  # sources by systems, with no gaps

    def ratings(self, criteria: Sequence[Measure]) -> Floats:
        """(criteria, sources, systems), for the same summaries."""
        return np.stack([one.grid.loc[self.scores.index, self.scores.columns] for one in criteria])

    def is_of_same_summaries(self, other: Self) -> bool:
        return all(map(pd.Index.equals, self.scores.axes, other.scores.axes))


def rated_scores(
    metrics: Sequence[Measure], rated: Measure, systems: Sequence[int]
) -> Iterator[RatedScores]:
    for metric in metrics:
        scores = metric.among([pk for pk in systems if pk in rated.grid])
        if not (scores := scores[rated.grid.index.get_indexer(scores.index) >= 0]).empty:
            yield RatedScores(metric, scores)


def right_sign(metric: Measure, criterion: Measure, rho: float) -> int:
    """The sign of a correlation that agrees. Where either has no better end, both do."""
    if "neither" in (metric.better, criterion.better):
        return -1 if rho < 0 else 1
    return metric.sign * criterion.sign


def table(
    level: str,
    scored: Sequence[RatedScores],
    criteria: Sequence[Measure],
    material: Material,
    *,
    marks_best: bool,
) -> ReportTable | None:
    title, sense, correlate = LEVELS[level]
    metrics, figures, shapes = [], [], []
    for one in scored:
        scores, ratings = one.scores.to_numpy(), one.ratings(criteria)
        estimates = correlate(scores, ratings)
        if any(own.value is not None for own in estimates):
            metrics.append(one.metric)
            figures.append([Coefficient(own, 2) for own in estimates])
            shapes.append((_sources_used(level, scores, ratings), scores.shape[1]))
    if not metrics:
        return None
    by_criterion = [
        _marked(column, metrics, criterion) if marks_best else column
        for criterion, column in zip(criteria, zip(*figures, strict=True), strict=True)
    ]
    rows: list[list[Cell]] = [
        [metric.label, *(column[at] for column in by_criterion), *shapes[at]]
        for at, metric in enumerate(metrics)
    ]
    words = {"noun": material.noun, "plural": material.plural}
    note = f"Spearman’s ρ of each metric with the mean rating, {sense.format(**words)}."
    if pooled := [one.metric.label for one in scored if one.metric.is_pooled]:
        note += f" Sentence scores are used for {' and '.join(pooled)}."
    if any(one.better == "lower" for one in criteria):
        note += " Where lower ratings are better, a metric that agrees has a negative ρ."
    if any(one.is_best for column in by_criterion for one in column):
        note += " Bold marks the closest metric, whether or not its lead is more than chance."
    columns = ("Metric", *(one.label for one in criteria), material.plural.capitalize(), "Systems")
    return ReportTable(level, title.format(**words), columns, rows, note)


def _marked(
    column: Sequence[Coefficient], metrics: Sequence[Measure], criterion: Measure
) -> Sequence[Coefficient]:
    if criterion.better == "neither":
        return column
    return with_best_marked(column, lambda at, rho: rho * right_sign(metrics[at], criterion, rho))


def _sources_used(level: str, scores: Floats, ratings: Floats) -> int | str:
    if level != "within-chats":
        return len(scores)
    counts = correlations.untied_chats(scores, ratings)
    return counts[0] if len(set(counts)) == 1 else f"{min(counts):,} to {max(counts):,}"
