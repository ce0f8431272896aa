"""How the systems stand on one criterion or metric."""

from dataclasses import dataclass
from functools import cached_property

from annotation.kinds.rating.measures import Measure
from annotation.kinds.rating.pair_tests import PairTests
from annotation.kinds.rating.tables import Tables
from annotation.reports.cells import Coefficient
from annotation.reports.interval_plots import IntervalPlot
from annotation.reports.orderings import BETTER, Ordering, Verb
from annotation.reports.prose import counted, joined, listed
from annotation.stats.paired import PLACES
from annotation.stats.raters import LEVEL
from generation.models import System

SCORES_HIGHER = Verb("tends to score higher", "tend to score higher")
HIGHER_SHARE = Verb("has a higher share", "have a higher share")
RATED_HIGHER = Verb("is rated higher", "are rated higher")


@dataclass(frozen=True)
class Standing:
    found: Tables
    measure: Measure

    @cached_property
    def tests(self) -> PairTests:
        return self.found.tests(self.measure)

    @cached_property
    def merits(self) -> dict[str, float]:
        """Each system's mean, signed so that more is better. The best comes first."""
        means, sign = self.measure.grid.mean().round(PLACES), self.measure.sign
        own = [
            (one.name, sign * means[pk]) for pk, one in self.found.systems.items() if pk in means
        ]
        return dict(sorted(own, key=lambda pair: (-pair[1], pair[0])))

    @cached_property
    def over_raters(self) -> Ordering:
        """What holds beyond these raters."""
        adjusted, pairs = self.tests.holm_over_raters, self.tests.pairs
        won = [pairs[at] for at, p in adjusted.items() if p < LEVEL]
        return self._ordering({(pair.first.name, pair.second.name) for pair in won})

    @cached_property
    def over_sources(self) -> Ordering:
        """What Wilcoxon's test finds, which on ratings holds for these raters only."""
        wins = set()
        for pair, p in zip(self.tests.pairs, self.tests.holm_over_sources, strict=True):
            if p < LEVEL:
                names = (pair.first.name, pair.second.name)
                wins.add(names if pair.favoured is pair.first else (names[1], names[0]))
        return self._ordering(wins)

    @cached_property
    def raters(self) -> int:
        return max((one.raters for one in self.tests.over_raters), default=0)

    @property
    def decided(self) -> Ordering:
        """By the strictest test that the data allows."""
        return self.over_raters if self.raters > 1 else self.over_sources

    @property
    def verb(self) -> Verb:
        if self.measure.metric:
            return SCORES_HIGHER
        if self.measure.better != "neither":
            return BETTER
        return HIGHER_SHARE if self.measure.is_share else RATED_HIGHER

    @property
    def subject(self) -> str:
        measure = self.measure
        if measure.metric:
            return f"{measure.label} sentence scores" if measure.is_pooled else measure.label
        return "the sum of the ratings" if measure.is_sum else f"“{measure.label}”"

    @property
    def sentences(self) -> str:
        measure = self.measure
        opening = f"{'By' if measure.metric else 'On'} {self.subject}"
        opening += ", where lower is better," if measure.better == "lower" else ","
        if len(self.merits) == 1:
            [(name, figure)] = self._rows(list(map(int, measure.grid.columns)))
            has = f"{'By' if measure.metric else 'On'} {measure.subject} it has {figure}."
            done = "scored" if measure.metric else "rated"
            return f"Only {name} was {done}, so there is no system to compare it with. {has}"
        if not self.tests.pairs:
            return f"{opening} no two systems can be compared, since {self._why_untested}."
        if measure.metric:
            return joined(self._by_metric(opening), self._untested)
        return self._by_raters(opening) if self.raters > 1 else self._by_one_rater(opening)

    @property
    def in_brief(self) -> str:
        """For the list of the other questions. Empty if no test tells two systems apart."""
        if self.over_raters.wins:
            more = self._for_these_raters_only
            aside = f" (and {counted(more, 'more pair')} for these raters only)" if more else ""
            return f"{self.over_raters.who_wins(self.verb)}{aside}."
        if self.over_sources.wins:
            who = "these raters" if self.raters > 1 else "this rater"
            return f"For {who} only, {self.over_sources.who_wins(self.verb)}."
        return ""

    @property
    def plots(self) -> list[IntervalPlot]:
        """A metric has one for each direction, as it has a table."""
        systems, measure = self.found.systems, self.measure
        groups: dict[str, list[int]] = {}
        for pk in filter(measure.grid.columns.__contains__, systems):
            direction = System.Direction(systems[pk].direction).label if measure.metric else ""
            groups.setdefault(self.found.language.reworded(direction), []).append(pk)
        return [
            self._plot(own, f", {direction}" if len(groups) > 1 else "")
            for direction, own in groups.items()
        ]

    def _by_raters(self, opening: str) -> str:
        beyond, here, raters = self.over_raters, self.over_sources, f"these {self.raters:,} raters"
        if beyond.wins:
            more = self._for_these_raters_only
            differ = f"{more:,} of those pairs {'differs' if more == 1 else 'differ'} too"
            differ = "they do differ" if len(beyond.undecided) == 1 else differ
            return joined(
                f"{opening} {beyond.who_wins(self.verb)}. That is likely to hold beyond {raters}.",
                beyond.who_ties(),
                f"For these raters only, {differ}." if more else "",
                self._on_widest_gap,
            )
        if here.wins:
            return (
                f"{opening} {self._no_two} once the raters’ own tastes are allowed for. For "
                f"{raters} only, {here.who_wins(self.verb)}. It would take more raters to show "
                "that others agree."
            )
        return f"{opening} {self._no_two}, for {raters} or beyond them. {self._leader}"

    def _by_one_rater(self, opening: str) -> str:
        here, limit = self.over_sources, "One rater cannot show what holds for other people."
        if here.wins:
            wins = f"{opening} for this one rater, {here.who_wins(self.verb)}."
            return joined(wins, here.who_ties(), limit)
        return f"{opening} {self._no_two}. {self._leader} {limit}"

    def _by_metric(self, opening: str) -> str:
        if (here := self.over_sources).wins:
            return joined(f"{opening} {here.who_wins(self.verb)}.", here.who_ties())
        is_on_same_sources = not (self._untested or self.measure.grid.isna().any(axis=None))
        return joined(f"{opening} {self._no_two}.", self._leader if is_on_same_sources else "")

    @property
    def _for_these_raters_only(self) -> int:
        wins = self.over_sources.wins
        return sum(bool({pair, pair[::-1]} & wins) for pair in self.over_raters.undecided)

    @property
    def _on_widest_gap(self) -> str:
        """Beside the plot, it looks like a mistake that only narrower gaps are significant."""
        first, *_, last = self.merits
        if (first, last) not in self.over_raters.undecided:
            return ""
        return f"The gap from {first} to {last} is the widest, but too unsteady to be sure of."

    @property
    def _no_two(self) -> str:
        if len(names := list(self.merits)) == 2:
            return f"{listed(names)} cannot be told apart"
        return f"no two of the {len(names):,} systems can be told apart"

    @property
    def _leader(self) -> str:
        merits, measure = self.merits, self.measure
        leaders = [name for name, merit in merits.items() if merit == max(merits.values())]
        value = "share" if measure.is_share else "mean"
        if len(leaders) == len(merits):
            return f"They have the same {value}."
        end = "lowest" if measure.better == "lower" else "highest"
        has = "has" if len(leaders) == 1 else "have"
        return f"{listed(leaders)} {has} the {end} {value}, but that may be chance."

    @property
    def _untested(self) -> str:
        size = len(self.merits)
        if missing := size * (size - 1) // 2 - len(self.tests.pairs):
            return f"{counted(missing, 'pair')} cannot be compared, since {self._why_untested}."
        return ""

    @property
    def _why_untested(self) -> str:
        return f"they write different languages or share no {self.found.material.noun}"

    def _ordering(self, wins: set[tuple[str, str]]) -> Ordering:
        tested = [(pair.first.name, pair.second.name) for pair in self.tests.pairs]
        return Ordering(list(self.merits), tested, wins)

    def _rows(self, systems: list[int]) -> list[tuple[str, Coefficient]]:
        figures = self.found.figures(self.measure, systems)
        rows = [(self.found.systems[pk].name, figure) for pk, figure in figures.items()]
        return sorted(
            rows, key=lambda row: (-self.measure.sign * (row[1].estimate.value or 0), row[0])
        )

    def _plot(self, systems: list[int], direction: str) -> IntervalPlot:
        measure, found, rows = self.measure, self.found, self._rows(systems)
        value = "score" if measure.metric else "share" if measure.is_share else "mean"
        axis = f"{measure.label}: {value}"
        axis += "" if measure.better == "neither" else f", {measure.better} is better"
        title = f"{measure.label}, by system{direction}"
        held = "" if measure.metric else ", for these raters"
        has_intervals = any(figure.interval for _, figure in rows)
        meaning = joined(
            f"Lines are 95% intervals over {found.material.plural}{held}. Go by the paired tests, "
            "and not by whether they overlap."
            if has_intervals
            else f"Intervals take five {found.material.plural}.",
            f"A diamond marks the best {value}." * any(figure.is_best for _, figure in rows),
        )
        return IntervalPlot(
            *("systems", title if measure.metric else found.marked(title), meaning),
            *("System", axis, rows),
            note=found.on_intervals(of_ratings=not measure.metric),
        )
