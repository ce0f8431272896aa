"""The answer that a comparison opens with: who won, and how far to trust that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Self

from annotation.kinds.rating.comparison import Comparison
from annotation.kinds.rating.findings.standings import Standing
from annotation.kinds.rating.findings.tracking import Tracking
from annotation.kinds.rating.measures import Measure
from annotation.kinds.rating.tables import Tables
from annotation.reports.prose import counted, joined, listed
from annotation.stats.raters import LEVEL

SIMULATED = "The ratings are simulated, so they say nothing about real systems."


@dataclass(frozen=True)
class Finding:
    found: Tables
    measure: Measure
    # Answers that an open campaign still waits for. Each is one person's ratings of one source.
    awaited: int = 0

    @classmethod
    def of(cls, found: Comparison, measure: Measure) -> Self:
        return cls(found, measure, found.awaited)

    @cached_property
    def standing(self) -> Standing:
        return Standing(self.found, self.measure)

    @cached_property
    def headline(self) -> str:
        return joined(self.standing.sentences, self._on_other_questions)

    @cached_property
    def caveats(self) -> list[str]:
        return list(self._caveats())

    @cached_property
    def by_question(self) -> list[tuple[str, str]]:
        """The other criteria's labels, each with a sentence. Those that show nothing share one."""
        briefs = {one.measure.label: one.in_brief for one in self._others if one.tests.pairs}
        lines = [(label, brief) for label, brief in briefs.items() if brief]
        if silent := [label for label, brief in briefs.items() if not brief]:
            lines.append((", ".join(silent), "No two systems can be told apart."))
        return lines

    @cached_property
    def tracking(self) -> Tracking | None:
        """On this criterion, or for a metric on the one that is shown by default."""
        if not self.found.rated_scores:
            return None
        criterion = self.found.measure() if self.measure.metric else self.measure
        return Tracking(Standing(self.found, criterion or self.measure))

    @property
    def text(self) -> str:
        """All of it but `by_question`, for the API and the command, which have no banner."""
        on_metrics = [self.tracking.sentences, self.tracking.remark] if self.tracking else []
        is_simulated = self.found.is_simulated and bool(self.found.criteria)
        return joined(SIMULATED * is_simulated, self.headline, *self.caveats, *on_metrics)

    @cached_property
    def _others(self) -> list[Standing]:
        return [Standing(self.found, one) for one in self.found.criteria if one is not self.measure]

    @property
    def _on_other_questions(self) -> str:
        if self.measure.metric:
            return ""
        who = "" if self.standing.raters > 1 else " for this rater"
        directed = [
            one for one in (self.standing, *self._others) if one.measure.better != "neither"
        ]
        for one, other in permutations(directed, 2):
            if turned := [pair for pair in one.decided.wins if pair[::-1] in other.decided.wins]:
                winner, loser = min(turned)
                return (
                    f"The questions disagree{who}: {winner} is better than {loser} on "
                    f"{one.subject}, but worse on {other.subject}."
                )
        telling = [one.subject for one in self._others if one.decided.wins]
        if telling and not self.standing.decided.wins:
            return f"Some systems do differ{who} on {listed(telling)}."
        return ""

    def _caveats(self) -> Iterator[str]:
        found, measure, pairs = self.found, self.measure, self.standing.tests.pairs
        if measure.metric:
            unrated = "No ratings count yet, and a" if found.ratings and not found.criteria else "A"
            yield f"{unrated} metric’s scores do not show what people would prefer."
        sources = max((len(pair.gaps) for pair in pairs), default=0)
        # The smallest p is the chance that all sources fall to one side.
        if pairs and len(pairs) * 2 * 0.5**sources >= LEVEL:
            yield f"With only {found.material.counted(sources)}, no test could show a difference."
        if measure.metric or not found.ratings:
            return
        if at_chance := [f"“{label}”" for label in found.at_chance]:
            yield (
                f"The raters agree with each other no more than chance on {listed(at_chance)}, so "
                "do not rely on those ratings."
            )
        if self.awaited:
            planned = int(found.ratings.raters_by_task.sum()) + self.awaited
            yield (
                f"The study is unfinished, with {planned - self.awaited:,} of "
                f"{counted(planned, 'planned answer')} in, so this may change. Stopping as soon as "
                "a difference shows makes a false one more likely."
            )
