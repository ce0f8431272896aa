"""The votes on one question about one candidate, and the verdict that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise

import pandas as pd

from annotation.models import Campaign
from annotation.questions import answer_store
from annotation.questions.types import Question


@dataclass(frozen=True, eq=False)
class Tally:
    question: Question
    votes: tuple[int, ...] = ()  # lowest first

    def verdict(self, needed: int) -> int | None:
        """The median, which for yes and no is the majority.

        It is undecided until all `needed` votes are in, and where the two middle votes differ.
        """
        return _median(self.votes) if len(self.votes) >= max(needed, 1) else None

    def is_sure_of(self, verdict: int, needed: int) -> bool:
        """Whether that is the verdict however the missing votes fall."""
        missing, scale = needed - len(self.votes), self.question.scale
        filled = (sorted([*self.votes, *[end] * missing]) for end in (scale[0], scale[-1]))
        return all(_median(votes) == verdict for votes in filled)

    @cached_property
    def dissent(self) -> int:
        """How many votes disagree with the median."""
        votes = self.votes
        return sum(not self.question.agree(vote, votes[(len(votes) - 1) // 2]) for vote in votes)

    @cached_property
    def is_close(self) -> bool:
        """Whether it is tied, or settled by one vote."""
        return self.dissent > 0 and len(self.votes) - 2 * self.dissent <= 1

    @cached_property
    def is_clear_fault(self) -> bool:
        return all(self.question.agree(vote, self.question.scale[0]) for vote in self.votes)

    def __str__(self) -> str:
        if self.question.is_yes_or_no:
            return f"{self.votes.count(1)} yes, {self.votes.count(0)} no"
        return ", ".join(map(str, self.votes))


def by_candidate(
    questions: Sequence[Question], answers: pd.DataFrame
) -> dict[int, tuple[Tally, ...]]:
    """A tally for each question, from rows like those of `answer_store.table`."""
    answers = answers.sort_values("candidate")
    sizes = answers.groupby("candidate").size()
    spans = list(pairwise([0, *sizes.cumsum()]))

    def of(question: Question) -> list[Tally]:
        # Few different tallies occur. Sharing them means that each is measured once.
        votes, shared = answers[question.field].tolist(), cache(partial(Tally, question))
        return [shared(tuple(sorted(votes[start:end]))) for start, end in spans]

    return dict(zip(sizes.index.tolist(), zip(*map(of, questions), strict=True), strict=True))


def counted(campaign: Campaign) -> Iterator[tuple[int, Tally]]:
    """Every tally of the votes that count, with its task's id."""
    answers = answer_store.table(campaign, seat__isnull=False)
    tasks = answers.groupby("candidate")["task"].first().to_dict()
    for candidate, own in by_candidate(campaign.questions, answers).items():
        for tally in own:
            yield tasks[candidate], tally


def _median(votes: Sequence[int]) -> int | None:
    low, high = votes[(len(votes) - 1) // 2], votes[len(votes) // 2]
    return low if low == high else None
