"""The votes on one criterion about one candidate, and the verdict that they give."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise
from statistics import median_high, median_low, multimode
from typing import Any

from annotation.deferred import pd
from annotation.models import Campaign
from annotation.questions import answer_store
from annotation.questions.types import Criterion, Preference


@dataclass(frozen=True, eq=False)
class Tally:
    criterion: Criterion
    votes: tuple[int, ...] = ()  # lowest first

    def verdict(self, needed: int) -> int | None:
        """The median on a scale, and otherwise the commonest answer.

        It is undecided until all `needed` votes are in, and where two answers have equal claim.
        """
        return self._leader(self.votes) if len(self.votes) >= max(needed, 1) else None

    def is_sure_of(self, verdict: int, needed: int) -> bool:
        """Whether that is the verdict however the missing votes fall."""
        missing = needed - len(self.votes)
        filled = (sorted([*self.votes, *[one] * missing]) for one in self.criterion.scale)
        return all(self._leader(votes) == verdict for votes in filled)

    @cached_property
    def dissent(self) -> int:
        """How many votes disagree with the median, or with the commonest answer."""
        votes = self.votes
        if not self.criterion.is_ordered:
            return len(votes) - self._counts[0]
        return sum(not self.criterion.agree(vote, votes[(len(votes) - 1) // 2]) for vote in votes)

    @cached_property
    def is_close(self) -> bool:
        """Whether it is tied, or settled by one vote."""
        against = self.dissent if self.criterion.is_ordered else self._counts[1]
        return self.dissent > 0 and len(self.votes) - self.dissent - against <= 1

    @cached_property
    def is_clear_fault(self) -> bool:
        criterion = self.criterion
        if isinstance(criterion, Preference):  # all chose the same summary
            return self.dissent == 0 and criterion.answer_for(self.votes[0]) != "tie"
        worst = {"higher": criterion.scale[0], "lower": criterion.scale[-1]}.get(criterion.better)
        return worst is not None and all(criterion.agree(vote, worst) for vote in self.votes)

    def __str__(self) -> str:
        if self.criterion.is_yes_or_no:
            return f"{self.votes.count(1)} yes, {self.votes.count(0)} no"
        if self.criterion.is_ordered:
            return ", ".join(map(str, self.votes))
        counts = Counter(self.votes).most_common()
        return ", ".join(f"{count} {self.criterion.name_of(vote)}" for vote, count in counts)

    @property
    def _counts(self) -> list[int]:
        """Of each answer, the commonest first. There are always at least two."""
        return [*sorted(Counter(self.votes).values(), reverse=True), 0, 0]

    def _leader(self, votes: Sequence[int]) -> int | None:
        if self.criterion.is_ordered:
            leaders = {median_low(votes), median_high(votes)}
        else:
            leaders = set(multimode(votes))
        return leaders.pop() if len(leaders) == 1 else None


def by_candidate(
    criteria: Sequence[Criterion], answers: pd.DataFrame
) -> dict[int, tuple[Tally, ...]]:
    """A tally for each criterion, from rows like those of `answer_store.table`."""
    answers = answers.sort_values("candidate")
    sizes = answers.groupby("candidate").size()
    spans = list(pairwise([0, *sizes.cumsum()]))

    def of(criterion: Criterion) -> list[Tally]:
        # Few different tallies occur. Sharing them means that each is measured once.
        votes, shared = answers[criterion.field].tolist(), cache(partial(Tally, criterion))
        return [shared(tuple(sorted(votes[start:end]))) for start, end in spans]

    return dict(zip(sizes.index.tolist(), zip(*map(of, criteria), strict=True), strict=True))


def counted(campaign: Campaign, **filters: Any) -> Iterator[tuple[int, Tally]]:
    """Every tally of the votes that count, with its task's id. `filters` are on assignments."""
    # Without pandas, since the sweeper calls this in the web process of `panch serve`.
    rows: defaultdict[tuple[int, int], list[Sequence[int]]] = defaultdict(list)
    for task, candidate, numbers in answer_store.numbers(campaign, seat__isnull=False, **filters):
        rows[candidate, task].append(numbers)
    shared = [cache(partial(Tally, criterion)) for criterion in campaign.criteria]
    for (_, task), own in sorted(rows.items()):
        for tally_of, votes in zip(shared, zip(*own, strict=True), strict=True):
            yield task, tally_of(tuple(sorted(votes)))
