"""Verdicts, derived from the counted votes each time they are asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annotation.kinds.admissibility.questions import FIELDS, QUESTIONNAIRE
from annotation.models import Campaign, Task
from annotation.questions import votes
from annotation.stats.votes import all_hold, majority


@dataclass(frozen=True)
class Verdict(votes.Judged):
    yes_counts: dict[str, int]
    majorities: dict[str, bool | None]

    @property
    def admissible(self) -> bool | None:
        return all_hold(self.majorities.values())

    @property
    def adjudicated(self) -> bool | None:
        """Whether it is admissible with the lead's rulings, if there are any."""
        ruled = {field: bool(value) for field, value in self.rulings.items()}
        return all_hold((self.majorities | ruled).values()) if ruled else None


def by_task(
    campaign: Campaign, tasks: Iterable[Task] | None = None
) -> Iterator[tuple[Task, list[Verdict]]]:
    """Each task with its candidates' verdicts: by default all but gold, in the order of import."""
    for task, judged in votes.by_task(QUESTIONNAIRE, campaign, tasks):
        yield task, [_verdict(one, campaign.overlap) for one in judged]


def _verdict(one: votes.Judged, needed: int) -> Verdict:
    rulings: dict[str, int] = {field: bool(value) for field, value in one.rulings.items()}
    yes_counts = {field: sum(vote.answers[field] for vote in one.votes) for field in FIELDS}
    majorities = {
        field: majority(yes, len(one.votes) - yes, needed=needed)
        for field, yes in yes_counts.items()
    }
    return Verdict(one.candidate, one.judged_as, one.votes, rulings, yes_counts, majorities)
