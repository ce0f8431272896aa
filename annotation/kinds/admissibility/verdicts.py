"""Verdicts, derived from the counted votes each time they are asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.db.models import F

from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Campaign, Judgment, Task
from annotation.stats.votes import all_hold, majority
from generation.models import Candidate

TASKS_PER_QUERY = 500


class Vote(NamedTuple):
    member_id: int
    content: bool
    truthful: bool
    grammatical: bool
    shown_order: list[int]
    revision: int
    reading_seconds: float
    answering_seconds: float
    submitted_at: datetime


@dataclass(frozen=True)
class Verdict:
    candidate: Candidate
    judged_as: int  # the first candidate of the set with this text, which is the one shown
    votes: list[Vote]
    yes_counts: dict[str, int]
    majorities: dict[str, bool | None]

    @property
    def admissible(self) -> bool | None:
        return all_hold(self.majorities.values())

    @property
    def same_as(self) -> int | None:
        return None if self.judged_as == self.candidate.pk else self.judged_as


def first_with_each_text(candidates: Iterable[Candidate]) -> dict[str, int]:
    """Candidates with the same text are judged once, as the first of them."""
    first: dict[str, int] = {}
    for candidate in candidates:
        first.setdefault(candidate.text, candidate.pk)
    return first


def by_task(
    campaign: Campaign, tasks: Iterable[Task] | None = None
) -> Iterator[tuple[Task, list[Verdict]]]:
    """Each task with its candidates' verdicts: by default all but gold, in the order of import."""
    if tasks is None:
        everything = campaign.study_tasks.select_related("document", "candidate_set")
        tasks = everything.order_by("document").iterator()
    remaining = iter(tasks)
    while batch := list(islice(remaining, TASKS_PER_QUERY)):
        votes = _counted_votes(batch)
        candidates: defaultdict[int | None, list[Candidate]] = defaultdict(list)
        in_batch = Candidate.objects.filter(candidate_set__in=[t.candidate_set_id for t in batch])
        for candidate in in_batch.order_by("position"):
            candidates[candidate.candidate_set_id].append(candidate)
        for task in batch:
            own = candidates[task.candidate_set_id]
            shown = first_with_each_text(own)
            yield task, [_verdict(c, shown[c.text], votes[shown[c.text]], campaign) for c in own]


def _verdict(
    candidate: Candidate, judged_as: int, votes: list[Vote], campaign: Campaign
) -> Verdict:
    yes_counts = {field: sum(getattr(vote, field) for vote in votes) for field in FIELDS}
    majorities = {
        field: majority(yes, len(votes) - yes, needed=campaign.overlap)
        for field, yes in yes_counts.items()
    }
    return Verdict(candidate, judged_as, votes, yes_counts, majorities)


def _counted_votes(tasks: Sequence[Task]) -> defaultdict[int, list[Vote]]:
    """By candidate. A vote counts if its assignment has a seat and its revision is the latest."""
    counted = Judgment.objects.filter(
        revision__assignment__seat__task__in=tasks,
        revision__number=F("revision__assignment__revision_number"),
    )
    rows = counted.order_by("revision__assignment__member").values_list(
        "candidate",
        "revision__assignment__member",
        *FIELDS,
        "revision__assignment__shown_order",
        "revision__number",
        "revision__assignment__reading_seconds",
        "revision__assignment__answering_seconds",
        "revision__assignment__submitted_at",
    )
    votes = defaultdict(list)
    for candidate_id, *vote in rows:
        votes[candidate_id].append(Vote(*vote))
    return votes
