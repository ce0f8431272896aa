"""GupShup's Tables 7 to 10: systems by metric and by rating, tests, and correlations."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from annotation.kinds.rating import measures, pair_tests, setup
from annotation.kinds.rating.cuts import Cuts
from annotation.kinds.rating.measures import Measure, Ratings
from annotation.models import Campaign
from annotation.reports.tables import Cell, Coefficient, ReportTable, Share
from annotation.stats import correlations
from annotation.stats.agreement import Agreement, agreement
from annotation.stats.ballots import Floats
from annotation.stats.intervals import Estimate, means, of_sums
from corpora.errors import Refusal
from corpora.models import Corpus
from generation.ml.metrics import catalog
from generation.ml.metrics.pooling import pooled
from generation.models import System

INTERVALS = "Brackets hold 95% intervals, bootstrapped over chats with the {} held fixed."
OF_SCORES, OF_RATINGS = INTERVALS.format("systems"), INTERVALS.format("systems and the raters")
Correlate = Callable[[Floats, Floats], list[Estimate]]
LEVELS: dict[str, tuple[str, str, Correlate]] = {
    "summary-level": ("Summary level", "over all rated summaries", correlations.over_summaries),
    "within-chats": (
        "Summary level, within chats",
        "over the systems’ summaries of each chat, averaged over the chats in which neither side "
        "is tied throughout",
        correlations.within_chats,
    ),
    "system-level": (
        "System level",
        "over the systems’ means on the rated chats",
        correlations.over_systems,
    ),
}


class Tables:
    """The tables for given ratings and scores, whether they come from a campaign or a release."""

    def __init__(
        self,
        systems: Sequence[System],
        metrics: list[Measure],
        ratings: Ratings | None,
        *,
        is_simulated: bool,
        cuts: Cuts,
    ) -> None:
        self.systems = {system.pk: system for system in systems}
        self.metrics = self.all_metrics = metrics
        self.ratings, self.criteria = ratings, ratings.measures if ratings else []
        self.is_simulated, self.cuts = is_simulated, cuts

    def measure(self, key: str = "") -> Measure | None:
        """By default the sum of the ratings, or without any, the first metric."""
        if key:
            return _named([*self.criteria, *self.all_metrics], key)
        return next(iter([*self.criteria[-1:], *self.metrics]), None)

    @cached_property
    def rating_table(self) -> ReportTable | None:
        if not (self.ratings and self.criteria):
            return None
        raters = self.ratings.raters_by_task
        each = f"{raters.min()} to {raters.max()}" if raters.nunique() > 1 else raters.max()
        chats = f"{len(raters):,} chat{'s' * (len(raters) != 1)}"
        ranges = dict.fromkeys(f"{q.scale[0]} to {q.scale[-1]}" for q in self.ratings.questions)
        note = f"Means from {' or '.join(ranges)} on {chats}. Ratings of each summary: {each}."
        title = "Simulated ratings" if self.is_simulated else "Human ratings"
        rated = [pk for pk in self.systems if pk in self.criteria[0].grid]
        return self._by_system("ratings", title, rated, self.criteria, note)

    @cached_property
    def metric_tables(self) -> list[ReportTable]:
        """One for each direction, as in the paper."""
        tables = []
        for direction in System.Direction:
            own = [pk for pk, system in self.systems.items() if system.direction == direction]
            used = [one for one in self.metrics if one.grid.columns.isin(own).any()]
            if scored := [pk for pk in own if any(pk in one.grid for one in used)]:
                title = f"Automatic metrics, {direction.label}"
                note = "Each column is on the chats that all of its systems have a score for."
                tables.append(self._by_system(f"metrics-{direction}", title, scored, used, note))
        return tables

    @cached_property
    def cut_table(self) -> ReportTable | None:
        return self.cuts.table(list(self.systems.values()))

    @cached_property
    def warnings(self) -> list[str]:
        """Caveats that a reader of these tables needs."""
        found: dict[str, None] = {}
        for direction, metric in product(System.Direction, self.metrics):
            own = [
                s for s in self.systems.values() if s.direction == direction and s.pk in metric.grid
            ]
            sizes = {system.name: int(metric.grid[system.pk].count()) for system in own}
            found[setup.uneven(sizes, "a metric’s column is on the chats that all have")] = None
        if at_chance := [name for name, one in self.agreements.items() if one.is_at_chance]:
            found[f"raters may agree no more than chance on {', '.join(at_chance).lower()}"] = None
        return list(filter(None, found))

    @cached_property
    def agreements(self) -> dict[str, Agreement]:
        if not (self.ratings and self.criteria):
            return {}
        return {q.label: agreement(self.ratings.ballots(q)) for q in self.ratings.questions}

    @cached_property
    def agreement_table(self) -> ReportTable | None:
        each = self.agreements.values()
        if not any(one.paired_items for one in each):
            return None
        rows: list[list[Cell]] = [
            ["Krippendorff’s α, ordinal", *(Coefficient(one.alpha) for one in each)],
            ["Gwet’s AC2", *(Coefficient(one.ac2) for one in each)],
            ["Same rating", *(Share(one.observed) for one in each)],
            ["Summaries", *(one.paired_items for one in each)],
        ]
        title = self._marked("Agreement between raters")
        return ReportTable("agreement", title, ("Statistic", *self.agreements), rows, OF_RATINGS)

    def test_table(self, measure: Measure) -> ReportTable | None:
        """All its pairs are one family for Holm's correction."""
        if not (pairs := list(pair_tests.pairs(list(self.systems.values()), measure))):
            return None
        if measure.metric or not self.ratings:
            return self._with_cuts(pair_tests.of_metric(pairs, measure), measure.grid.columns)
        by_rater, widest = self.ratings.by_rater[measure.key], self.ratings.widest_gap(measure.key)
        table = pair_tests.of_ratings(pairs, measure, by_rater.unstack(), widest=widest)
        return self._with_cuts(
            replace(table, title=self._marked(table.title)), measure.grid.columns
        )

    @cached_property
    def correlation_tables(self) -> list[ReportTable]:
        grids = [(one, both) for one in self.metrics if (both := self._beside_ratings(one))]
        tables = []
        for name, (title, sense, correlate) in LEVELS.items():
            found = [
                (one, (_chats_used(name, *both), both[0].shape[1]), correlate(*both))
                for one, both in grids
            ]
            rows: list[list[Cell]] = [
                [one.label, *(Coefficient(own, 2) for own in estimates), *shape]
                for one, shape, estimates in found
                if any(own.value is not None for own in estimates)
            ]
            columns = ("Metric", *(one.label for one in self.criteria), "Chats", "Systems")
            note = f"Spearman’s ρ of each metric with the mean rating, {sense}. {OF_RATINGS}"
            if pooled_ones := [one.label for one, _ in grids if one.is_pooled]:
                note += f" Sentence scores are used for {' and '.join(pooled_ones)}."
            tables += [ReportTable(name, self._marked(title), columns, rows, note)] if rows else []
        return tables

    def _beside_ratings(self, metric: Measure) -> tuple[Floats, Floats] | None:
        if not self.criteria:
            return None
        rated = self.criteria[0].grid
        scores = metric.among([pk for pk in self.systems if pk in rated])
        scores = scores[scores.index.isin(rated.index)]
        if scores.empty:
            return None
        ratings = [one.grid.loc[scores.index, scores.columns] for one in self.criteria]
        return scores.to_numpy(), np.stack(ratings)

    def _by_system(
        self, name: str, title: str, systems: list[int], used: Sequence[Measure], note: str
    ) -> ReportTable:
        columns = [_scores(one, systems) for one in used]
        rows: list[list[Cell]] = [
            [self.systems[pk].name, *(column.get(pk) for column in columns)] for pk in systems
        ]
        sizes = [len(one.among(systems)) for one in used]
        if len(set(sizes)) > 1:
            rows.append(["(chats)", *sizes])
        elif used[0].metric:
            note = f"On {sizes[0]:,} chats." if sizes[0] else "These systems share no chat."
        labels = ("System", *(one.label for one in used))
        intervals = OF_SCORES if used[0].metric else OF_RATINGS
        return self._with_cuts(
            ReportTable(name, title, labels, rows, f"{note} {intervals}"), systems
        )

    def _with_cuts(self, table: ReportTable, systems: Container[int]) -> ReportTable:
        cut = self.cuts.sentence([one for pk, one in self.systems.items() if pk in systems])
        return replace(table, note=f"{table.note} {cut}") if cut else table

    def _marked(self, title: str) -> str:
        """Put the caveats in the table's note, so that they go wherever it is pasted."""
        return f"{title} (simulated ratings)" if self.is_simulated else title


class Comparison(Tables):
    """Compares a corpus's systems, by a campaign's ratings too if one is given."""

    def __init__(
        self, corpus: Corpus, campaign: Campaign | None = None, *, only: Sequence[str] = ()
    ) -> None:
        """`only` keeps some of the metrics, by their keys."""
        super().__init__(
            list(corpus.systems.order_by("pk")),
            measures.of_metrics(corpus),
            Ratings.of(campaign) if campaign else None,
            is_simulated=bool(campaign and campaign.is_simulated),
            cuts=Cuts.of(corpus),
        )
        keys = [column for key in only for column in catalog.COLUMNS.get(key, [key])]
        self.metrics = [_named(self.all_metrics, key) for key in keys] or self.all_metrics


def _chats_used(level: str, scores: Floats, ratings: Floats) -> int | str:
    if level != "within-chats":
        return len(scores)
    counts = correlations.untied_chats(scores, ratings)
    return counts[0] if len(set(counts)) == 1 else f"{min(counts):,} to {max(counts):,}"


def _scores(measure: Measure, systems: list[int]) -> dict[int, Coefficient]:
    grid = measure.among(systems)
    if grid.empty:
        return {}
    metric, counts = measure.metric, measure.counts(grid)
    if metric is None or counts is None:
        estimates = means(grid.to_numpy())
    else:
        estimates = [_pooled(metric.name, own) for own in counts.swapaxes(0, 1)]
    return {
        int(pk): Coefficient(estimate, measure.places)
        for pk, estimate in zip(grid.columns, estimates, strict=True)
    }


def _pooled(column: str, counts: Floats) -> Estimate:
    def scores(sums: Floats) -> Floats:
        return np.array([pooled(column, row) for row in sums.tolist()]).reshape(-1, 1)

    return of_sums(scores, counts)[0]


def _named(known: Sequence[Measure], key: str) -> Measure:
    for matches in (str, str.casefold):
        if found := [
            one for one in known if matches(key) in (matches(one.key), matches(one.label))
        ]:
            return found[0]
    names = ", ".join(one.key for one in known) or "none"
    raise Refusal(f"there are no scores of {key!r:.100}; known: {names}")
