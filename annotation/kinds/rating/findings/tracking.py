"""Which metric follows the raters most closely, and where metrics and raters disagree."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.deferred import pd
from annotation.kinds.rating.correlation_tables import RatedScores, right_sign
from annotation.kinds.rating.findings.standings import Standing
from annotation.reports.orderings import Ordering
from annotation.reports.prose import counted, joined, listed
from annotation.reports.scatter_plots import Point, ScatterPlot
from annotation.reports.tables import Cell, Coefficient, ReportTable, Share
from annotation.stats import correlations
from annotation.stats.ballots import Floats
from annotation.stats.intervals import Estimate
from annotation.stats.paired import PLACES

MOST_DOTS, BANDS = 400, 5
CLOSENESS = ((0.6, "closely"), (0.4, "moderately"), (0.2, "weakly"))

Merits = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Tracked:
    """One metric, beside the ratings of the same summaries."""

    rated: RatedScores
    ratings: Floats  # (sources, systems)
    rho: Estimate  # over all those summaries
    sign: int  # that of a correlation that agrees

    @property
    def label(self) -> str:
        return self.rated.metric.label

    @property
    def closeness(self) -> float:
        return self.sign * (self.rho.value or 0)

    @property
    def how_closely(self) -> str:
        """Empty below the weakest word, where the best of many metrics may be so by luck."""
        return next((word for least, word in CLOSENESS if round(self.closeness, 2) >= least), "")

    @property
    def is_beyond_chance(self) -> bool:
        return all(self.sign * (end or 0) > 0 for end in (self.rho.low, self.rho.high))


@dataclass(frozen=True)
class Tracking:
    standing: Standing  # on a criterion

    @cached_property
    def ranked(self) -> list[Tracked]:
        """The closest first, and those on too few sources for an interval last."""
        criterion, found = self.standing.measure, []
        for one in self.standing.found.rated_scores:
            ratings = one.ratings([criterion])
            [rho] = correlations.over_summaries(one.scores.to_numpy(), ratings)
            if rho.value is not None:
                sign = right_sign(one.metric, criterion, rho.value)
                found.append(Tracked(one, ratings[0], rho, sign))
        return sorted(found, key=lambda one: (one.rho.low is None, -one.closeness))

    @cached_property
    def sentences(self) -> str:
        measure, subject = self.standing.measure, self.standing.subject
        ratings = subject if measure.is_sum else f"the ratings of {subject}"
        if not self.ranked:
            return f"No metric can be checked against {ratings}, since one side never varies."
        best, *others = [one for one in self.ranked if one.rho.low is not None] or self.ranked
        if best.rho.low is None:
            sources = self.standing.found.material.plural
            return f"Too few {sources} are both rated and scored to say which metric to trust."
        rho = f"ρ = {Coefficient(best.rho, 2)}"
        if best.closeness <= 0:
            return f"No metric agrees with {ratings}. For {best.label}, {rho}."
        if not best.is_beyond_chance:
            closest = " comes closest, but it" if others else ""
            return f"{best.label}{closest} may track {ratings} only by chance ({rho})."
        if not best.how_closely:
            return f"No metric tracks {ratings} well. {best.label} has only {rho}."
        so = ", and so better," if measure.better == "lower" else ""
        direction = f"Its higher scores go with lower{so} ratings." * (best.sign < 0)
        if not others:
            return joined(f"{best.label} tracks {ratings} {best.how_closely} ({rho}).", direction)
        first = f"{best.label} tracks {ratings} best, and does so {best.how_closely} ({rho})."
        return joined(first, self._on_lead(best, others), direction)

    @cached_property
    def remark(self) -> str:
        """Where metrics order two systems against the raters, if they do."""
        standing = self.standing
        if standing.measure.better == "neither":
            return ""
        merits = {one.label: self._merits(one) for one in self.ranked if _has_direction(one)}
        clear = self._reversals(merits, standing.decided)
        # With few raters, most leads hold for them only. A metric can still contradict those.
        if not (against := clear or self._reversals(merits, standing.over_sources)):
            return self._on_leaders(merits) if self.ranked and self.ranked[0].how_closely else ""
        (winner, loser), labels = max(against.items(), key=lambda item: len(item[1]))
        several = "The raters put" if clear else "These raters put"
        who = several if standing.raters > 1 else "The rater puts"
        more = len(against) - 1
        return joined(
            f"Metrics and people disagree. {who} {winner} clearly ahead of {loser} on "
            f"{standing.subject}, but on the same summaries {listed(labels)} "
            f"{'favours' if len(labels) == 1 else 'favour'} {loser} on average.",
            f"Some metric also reverses {counted(more, 'other clear pair')}." if more else "",
            "" if clear else "Other raters might side with the metrics.",
        )

    @property
    def plots(self) -> list[ScatterPlot]:
        if not self.ranked:
            return []
        best = self.ranked[0]
        return [self._of_summaries(best), *[self._of_systems(best)] * (best.ratings.shape[1] > 1)]

    def _on_lead(self, best: Tracked, others: list[Tracked]) -> str:
        sources = self.standing.measure.grid.index
        each = [
            (sources.get_indexer(scores.index), one.sign * scores.to_numpy(), one.ratings)
            for one in (best, *others)
            for scores in [one.rated.scores]
        ]
        leads = zip(others, correlations.leads(each), strict=True)
        close = [one.label for one, lead in leads if round(lead.low or 0, PLACES) <= 0]
        rest = "every other metric" if len(others) == len(self.ranked) - 1 > 1 else ""
        said = f"It is clearly ahead of {rest or listed([one.label for one in others])}."
        is_uneven = any(not one.rated.is_of_same_summaries(best.rated) for one in others)
        return joined(
            f"It is not clearly ahead of {listed(close)}." if close else said,
            "The metrics have not all scored the same summaries." * is_uneven,
        )

    def _merits(self, one: Tracked) -> Merits:
        """Each system's mean score and mean rating on the same summaries, with more as better."""
        systems, sign = self.standing.found.systems, self.standing.measure.sign
        means = zip(one.rated.scores.mean().items(), one.ratings.mean(axis=0), strict=True)
        return {
            systems[int(str(pk))].name: (
                round(one.sign * sign * score, PLACES),
                round(sign * rating, PLACES),
            )
            for (pk, score), rating in means
        }

    def _reversals(
        self, merits: dict[str, Merits], ordering: Ordering
    ) -> dict[tuple[str, str], list[str]]:
        """For each winner and loser, the metrics that have them the other way round, if any."""
        found = {
            pair: [label for label, own in merits.items() if self._is_reversed(own, *pair)]
            for pair in sorted(ordering.wins)
        }
        return {pair: labels for pair, labels in found.items() if labels}

    def _is_reversed(self, merits: Merits, ahead: str, behind: str) -> bool:
        systems = [
            one for one in self.standing.found.systems.values() if one.name in (ahead, behind)
        ]
        if not {ahead, behind} <= merits.keys() or len({s.writes_hinglish for s in systems}) > 1:
            return False
        return merits[ahead][0] < merits[behind][0] and merits[ahead][1] > merits[behind][1]

    def _on_leaders(self, merits: dict[str, Merits]) -> str:
        """The closest metric may put first a system that the tests cannot tell from the raters'."""
        standing = self.standing
        label, own = next(iter(merits.items()), ("", {}))
        leader = next(iter(standing.merits))
        rival = max(own, key=own.__getitem__, default=leader)
        if not self._is_reversed(own, leader, rival):
            return ""
        return (
            f"{label} puts {rival} first, while the ratings put {leader} ahead of it. That may be "
            "chance, since the tests of the ratings do not show that lead."
        )

    def _of_summaries(self, best: Tracked) -> ScatterPlot:
        pairs = pd.DataFrame({"x": best.rated.scores.to_numpy().ravel(), "y": best.ratings.ravel()})
        drawn = pairs.sample(min(len(pairs), MOST_DOTS), random_state=0)
        bands = np.ceil(pairs["x"].rank(method="min") / len(pairs) * BANDS)
        places = best.rated.metric.places
        rows: list[list[Cell]] = [
            [
                f"{Coefficient(own['x'].min(), places)} to {Coefficient(own['x'].max(), places)}",
                *(len(own), self._rating(own["y"].mean())),
            ]
            for _, own in pairs.groupby(bands)
        ]
        meaning = "Each dot is a summary."
        if len(drawn) < len(pairs):
            meaning = f"Each dot is a summary, of {len(drawn):,} drawn from all {len(pairs):,}."
        columns = (best.label, "Summaries", self.standing.measure.label)
        points = [Point(x, y) for x, y in drawn.to_numpy().tolist()]
        return self._plot(best, "summary", meaning, points, columns, rows)

    def _of_systems(self, best: Tracked) -> ScatterPlot:
        found, scores = self.standing.found, best.rated.scores
        means = zip(scores.columns, scores.mean(), best.ratings.mean(axis=0), strict=True)
        points = [Point(float(x), float(y), found.systems[int(pk)].name) for pk, x, y in means]
        rows: list[list[Cell]] = [
            [name, Coefficient(x, best.rated.metric.places), self._rating(y)]
            for x, y, name in points
        ]
        meaning = f"Each dot is a system’s means on the rated {found.material.plural}."
        columns = ("System", best.label, self.standing.measure.label)
        return self._plot(best, "system", meaning, points, columns, rows)

    def _plot(
        self,
        best: Tracked,
        unit: str,
        meaning: str,
        points: list[Point],
        columns: tuple[str, ...],
        rows: list[list[Cell]],
    ) -> ScatterPlot:
        measure, name = self.standing.measure, f"metric-by-{unit}"
        title = self.standing.found.marked(f"{best.label} and the ratings, by {unit}")
        across = f"{best.label} sentence score" if best.rated.metric.is_pooled else best.label
        table = ReportTable(name, title, columns, rows)
        return ScatterPlot(
            name, title, meaning, across, measure.label, points, table, measure.is_share
        )

    def _rating(self, mean: float) -> Coefficient:
        return Share(float(mean)) if self.standing.measure.is_share else Coefficient(float(mean), 2)


def _has_direction(one: Tracked) -> bool:
    """An imported metric's better end is known only if it correlates with the ratings."""
    return one.rated.metric.better != "neither" or one.is_beyond_chance
