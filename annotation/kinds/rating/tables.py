"""GupShup's Tables 7 to 10: systems by metric and by rating, tests, and correlations."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from annotation.kinds.rating import correlation_tables, measures, pair_tests
from annotation.kinds.rating.correlation_tables import LEVELS, RatedScores
from annotation.kinds.rating.cuts import Cuts
from annotation.kinds.rating.measures import SUM, Measure, Ratings
from annotation.kinds.rating.pair_tests import PairTests
from annotation.kinds.rating.questions import FIELDS
from annotation.kinds.systems import setup
from annotation.reports.cells import with_best_marked
from annotation.reports.tables import Cell, Coefficient, ReportTable, Share
from annotation.stats.agreement import Agreement, agreement
from annotation.stats.ballots import Floats
from annotation.stats.intervals import Estimate, means, of_sums, shares
from corpora.codemix.languages import HINGLISH, Language
from corpora.materials import Material
from generation.ml.metrics.pooling import pooled
from generation.models import System

ON_BOLD = "Bold marks the best value, whether or not its lead is significant."


class Tables:
    """The tables for given ratings and scores, whether they come from a campaign or a release."""

    marks_best = False  # a release's card is verified row by row, and its rows have no bold

    def __init__(
        self,
        systems: Sequence[System],
        metrics: list[Measure],
        ratings: Ratings | None,
        *,
        is_simulated: bool,
        cuts: Cuts,
        material: Material = Material.CHAT,
        language: Language = HINGLISH,
    ) -> None:
        self.systems = {system.pk: system for system in systems}
        named = [name for one in ratings.columns for name in one[:2]] if ratings else [*FIELDS, SUM]
        self.metrics = self.all_metrics = measures.numbered(metrics, named)
        self.ratings, self.criteria = ratings, ratings.measures if ratings else []
        self.is_simulated, self.cuts, self.material = is_simulated, cuts, material
        self.language = language
        self._tests: dict[str, PairTests] = {}
        self._figures: dict[tuple[str, tuple[int, ...]], dict[int, Coefficient]] = {}

    def measure(self, key: str = "") -> Measure | None:
        """By default the ratings' sum, or else the first criterion that has a better end, the
        first of any, or the first metric."""
        if key:
            return measures.named([*self.criteria, *self.all_metrics], key)
        in_order = sorted(self.criteria, key=lambda one: (not one.is_sum, one.better == "neither"))
        return next(iter([*in_order, *self.metrics]), None)

    def figures(self, measure: Measure, systems: Sequence[int]) -> dict[int, Coefficient]:
        """Each system's value with its interval, on the sources that they all share."""
        if (key := (measure.key, tuple(systems))) not in self._figures:
            found = _figures(measure, list(systems))
            if self.marks_best and measure.better != "neither":
                marked = with_best_marked([*found.values()], lambda _, value: measure.sign * value)
                found = dict(zip(found, marked, strict=True))
            self._figures[key] = found
        return self._figures[key]

    @cached_property
    def rated_systems(self) -> list[int]:
        return [pk for pk in self.systems if self.criteria and pk in self.criteria[0].grid]

    @cached_property
    def rating_table(self) -> ReportTable | None:
        if not (self.ratings and self.criteria):
            return None
        raters = self.ratings.raters_by_task
        each = f"{raters.min()} to {raters.max()}" if raters.nunique() > 1 else raters.max()
        note = (
            f"{_what_is_averaged(self.criteria)} on {self.material.counted(len(raters))}. "
            f"Ratings of each summary: {each}."
        )
        if lower := [one.label for one in self.criteria if one.better == "lower"]:
            note += f" Lower is better for {', '.join(lower)}."
        title = "Simulated ratings" if self.is_simulated else "Human ratings"
        return self._by_system("ratings", title, self.rated_systems, self.criteria, note)

    @cached_property
    def metric_tables(self) -> list[ReportTable]:
        """One for each direction, as in the paper."""
        tables, sources = [], self.material.plural
        for direction in System.Direction:
            own = [pk for pk, system in self.systems.items() if system.direction == direction]
            used = [one for one in self.metrics if one.grid.columns.isin(own).any()]
            if scored := [pk for pk in own if any(pk in one.grid for one in used)]:
                label = self.language.reworded(direction.label)
                title = "Automatic metrics" + f", {label}" * self.material.is_chat
                note = f"Each column is on the {sources} that all of its systems have a score for."
                tables.append(self._by_system(f"metrics-{direction}", title, scored, used, note))
        return tables

    @cached_property
    def cut_table(self) -> ReportTable | None:
        return self.cuts.table(list(self.systems.values()), self.material)

    @property
    def warnings(self) -> list[str]:
        """Caveats that a reader of these tables needs."""
        on = ", ".join(self.at_chance).lower()
        return self.uneven_scores + [f"raters may agree no more than chance on {on}"] * bool(on)

    @cached_property
    def uneven_scores(self) -> list[str]:
        found: dict[str, None] = {}
        consequence = f"a metric’s column is on the {self.material.plural} that all have"
        for direction, metric in product(System.Direction, self.metrics):
            own = [
                s for s in self.systems.values() if s.direction == direction and s.pk in metric.grid
            ]
            sizes = {system.name: int(metric.grid[system.pk].count()) for system in own}
            found[setup.uneven(sizes, consequence, self.material.plural)] = None
        return list(filter(None, found))

    @cached_property
    def agreements(self) -> dict[str, Agreement]:
        """By the criterion's label."""
        if not (self.ratings and self.criteria):
            return {}
        return {one.label: agreement(self.ratings.ballots(one)) for one in self.ratings.criteria}

    @property
    def at_chance(self) -> list[str]:
        return [label for label, one in self.agreements.items() if one.is_at_chance]

    @cached_property
    def agreement_table(self) -> ReportTable | None:
        each = self.agreements.values()
        if not (self.ratings and any(one.paired_items for one in each)):
            return None
        levels = {one.label: one.level for one in self.ratings.criteria}

        def row(name: str, level: str, statistic: str) -> list[list[Cell]]:
            cells = [
                Coefficient(getattr(one, statistic)) if levels[label] == level else None
                for label, one in self.agreements.items()
            ]
            return [[name, *cells]] if any(cells) else []

        rows: list[list[Cell]] = [
            *row("Krippendorff’s α, ordinal", "ordinal", "alpha"),
            *row("Krippendorff’s α, nominal", "nominal", "alpha"),
            *row("Gwet’s AC2", "ordinal", "ac2"),
            *row("Gwet’s AC1", "nominal", "ac1"),
            ["Same rating", *(Share(one.observed) for one in each)],
            ["Summaries", *(one.paired_items for one in each)],
        ]
        title, columns = self.marked("Agreement between raters"), ("Statistic", *self.agreements)
        return ReportTable("agreement", title, columns, rows, self.on_intervals(of_ratings=True))

    def tests(self, measure: Measure) -> PairTests:
        if measure.key not in self._tests:
            pairs = list(pair_tests.pairs(list(self.systems.values()), measure))
            ratings = None if measure.metric else self.ratings
            by_rater = ratings.by_rater[measure.key].unstack() if ratings else None
            self._tests[measure.key] = PairTests(pairs, measure, by_rater)
        return self._tests[measure.key]

    def test_table(self, measure: Measure) -> ReportTable | None:
        if not (tests := self.tests(measure)).pairs:
            return None
        table = tests.table(self.material)
        title = table.title if measure.metric else self.marked(table.title)
        return self._with_cuts(replace(table, title=title), measure.grid.columns)

    @cached_property
    def rated_scores(self) -> list[RatedScores]:
        if not self.criteria:
            return []
        return [*correlation_tables.rated_scores(self.metrics, self.criteria[0], [*self.systems])]

    @cached_property
    def correlation_tables(self) -> list[ReportTable]:
        given = (self.rated_scores, self.criteria, self.material)
        intervals = self.on_intervals(of_ratings=True)
        return [
            replace(table, title=self.marked(table.title), note=f"{table.note} {intervals}")
            for level in LEVELS
            if (table := correlation_tables.table(level, *given, marks_best=self.marks_best))
        ]

    def tables(self, tested: Measure | None) -> list[ReportTable]:
        """All that have data, with the paired tests of one measure."""
        tests = self.test_table(tested) if tested else None
        every = [
            *(self.rating_table, *self.metric_tables, tests),
            *(*self.correlation_tables, self.agreement_table, self.cut_table),
        ]
        return list(filter(None, every))

    def on_intervals(self, *, of_ratings: bool) -> str:
        return (
            f"Brackets hold 95% intervals, bootstrapped over {self.material.plural} with the "
            f"{'systems and the raters' if of_ratings else 'systems'} held fixed."
        )

    def marked(self, title: str) -> str:
        """Put the caveat in the title, so that it goes wherever the table is pasted."""
        return f"{title} (simulated ratings)" if self.is_simulated else title

    def _by_system(
        self, name: str, title: str, systems: list[int], used: Sequence[Measure], note: str
    ) -> ReportTable:
        columns = [self.figures(one, systems) for one in used]
        rows: list[list[Cell]] = [
            [self.systems[pk].name, *(column.get(pk) for column in columns)] for pk in systems
        ]
        sizes, material = [len(one.among(systems)) for one in used], self.material
        if len(set(sizes)) > 1:
            rows.append([f"({material.plural})", *sizes])
        elif used[0].metric:
            shared = f"On {material.counted(sizes[0])}."
            note = shared if sizes[0] else f"These systems share no {material.noun}."
        if any(one.is_best for column in columns for one in column.values()):
            note += f" {ON_BOLD}"
        labels = ("System", *(one.label for one in used))
        intervals = self.on_intervals(of_ratings=not used[0].metric)
        return self._with_cuts(
            ReportTable(name, title, labels, rows, f"{note} {intervals}"), systems
        )

    def _with_cuts(self, table: ReportTable, systems: Container[int]) -> ReportTable:
        shown = [one for pk, one in self.systems.items() if pk in systems]
        cut = self.cuts.sentence(shown, self.material)
        return replace(table, note=f"{table.note} {cut}") if cut else table


def _what_is_averaged(criteria: Sequence[Measure]) -> str:
    scales = [one.criteria[0].scale for one in criteria if not (one.is_share or one.is_sum)]
    ranges = " or ".join(dict.fromkeys(f"{scale[0]} to {scale[-1]}" for scale in scales))
    if not any(one.is_share for one in criteria):
        return f"Means from {ranges}"
    if criteria[-1].is_sum:
        return "Shares of the answers, and their sum as a number for each summary,"
    return f"Means from {ranges}, and shares of the answers," if scales else "Shares of the answers"


def _figures(measure: Measure, systems: list[int]) -> dict[int, Coefficient]:
    grid = measure.among(systems)
    if grid.empty:
        return {}
    metric, counts, values = measure.metric, measure.counts(grid), grid.to_numpy()
    figures: list[Coefficient]
    if measure.is_share:
        figures = [Share(one) for one in shares(values, np.ones(len(values)))]
    elif metric is None or counts is None:
        figures = [Coefficient(one, measure.places) for one in means(values)]
    else:
        each = counts.swapaxes(0, 1)
        figures = [Coefficient(_pooled(metric.name, own), measure.places) for own in each]
    return dict(zip(map(int, grid.columns), figures, strict=True))


def _pooled(column: str, counts: Floats) -> Estimate:
    def scores(sums: Floats) -> Floats:
        return np.array([pooled(column, row) for row in sums.tolist()]).reshape(-1, 1)

    return of_sums(scores, counts)[0]
