"""Votes, counted for each candidate, question and answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from annotation import kinds
from annotation.models import Campaign
from annotation.questions.types import Question

KEYS = ["task", "candidate", "question"]


@dataclass(frozen=True)
class Tally:
    """The middle vote stands for them all. Of yes and no, that is the majority."""

    question: Question
    counts: tuple[int, ...]  # along its scale

    @property
    def votes(self) -> list[int]:
        pairs = zip(self.question.scale, self.counts, strict=True)
        return [value for value, count in pairs for _ in range(count)]

    def verdict(self, needed: int) -> int | None:
        """Undecided until all `needed` votes are in, and where the two middle ones differ."""
        return _middle(self.votes) if sum(self.counts) >= max(needed, 1) else None

    def is_sure_of(self, verdict: int, needed: int) -> bool:
        """Whether it comes out so however the missing votes fall."""
        missing, scale = needed - sum(self.counts), self.question.scale
        filled = (sorted(self.votes + [end] * missing) for end in (scale[0], scale[-1]))
        return all(_middle(votes) == verdict for votes in filled)

    @property
    def dissent(self) -> int:
        """The votes that do not agree with the middle one."""
        votes = self.votes
        return sum(not self.question.agree(vote, votes[(len(votes) - 1) // 2]) for vote in votes)

    @property
    def is_close(self) -> bool:
        """Whether it is tied, or settled by one vote."""
        return self.dissent > 0 and sum(self.counts) - 2 * self.dissent <= 1

    @property
    def is_clear_fault(self) -> bool:
        return all(self.question.agree(vote, self.question.scale[0]) for vote in self.votes)

    def __str__(self) -> str:
        if self.question.is_yes_or_no:
            return "{1} yes, {0} no".format(*self.counts)
        return ", ".join(map(str, self.votes))


def tally(campaign: Campaign, answers: pd.DataFrame) -> pd.DataFrame:
    """From rows of `frames.answers`: how often each answer was given, indexed by KEYS."""
    questions = kinds.of(campaign).questions
    groups = [answers["task"], answers["candidate"]]
    given = answers[[question.field for question in questions]].rename_axis(columns="question")
    return pd.DataFrame(
        {value: (given == value).groupby(groups).sum().stack() for value in questions[0].scale}
    )


def of(campaign: Campaign, counts: Sequence[int]) -> Tally:
    """A kind's questions share their scale."""
    return Tally(kinds.of(campaign).questions[0], tuple(counts))


def measured(counts: pd.DataFrame, measure: Callable[[list[int]], dict[str, Any]]) -> pd.DataFrame:
    """`measure` of each row. Few different rows occur, so each is measured once."""
    distinct = counts.drop_duplicates().to_numpy().tolist() or [[0] * counts.shape[1]]
    which = counts.groupby(list(counts.columns), sort=False).ngroup()
    return pd.DataFrame(map(measure, distinct)).iloc[which].set_axis(counts.index)


def _middle(votes: list[int]) -> int | None:
    low, high = votes[(len(votes) - 1) // 2], votes[len(votes) // 2]
    return low if low == high else None
