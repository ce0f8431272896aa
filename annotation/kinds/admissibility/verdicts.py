"""Verdicts, derived from the counted votes each time they are asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.db.models import F

from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Campaign, Judgment, Ruling, Task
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
    guideline_version: int | None
    reading_seconds: float | None  # an imported vote has no timings
    answering_seconds: float | None
    submitted_at: datetime


@dataclass(frozen=True)
class Verdict:
    candidate: Candidate
    judged_as: int  # the first candidate of the set with this text, which is the one shown
    votes: list[Vote]
    yes_counts: dict[str, int]
    majorities: dict[str, bool | None]
    rulings: dict[str, bool]  # the lead's, on the questions that they adjudicated

    @property
    def admissible(self) -> bool | None:
        return all_hold(self.majorities.values())

    @property
    def adjudicated(self) -> bool | None:
        """Whether it is admissible with the lead's rulings, if there are any."""
        return all_hold((self.majorities | self.rulings).values()) if self.rulings else None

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
        votes, ruled = _counted_votes(batch), Ruling.standing(batch)
        candidates: defaultdict[int | None, list[Candidate]] = defaultdict(list)
        in_batch = Candidate.objects.filter(candidate_set__in=[t.candidate_set_id for t in batch])
        for candidate in in_batch.order_by("position"):
            candidates[candidate.candidate_set_id].append(candidate)
        for task in batch:
            own = candidates[task.candidate_set_id]
            shown = first_with_each_text(own)
            yield task, [_verdict(c, shown[c.text], votes, ruled, campaign) for c in own]


def _verdict(
    candidate: Candidate,
    judged_as: int,
    all_votes: Mapping[int, list[Vote]],
    ruled: Mapping[tuple[int, str], int],
    campaign: Campaign,
) -> Verdict:
    votes = all_votes[judged_as]
    rulings = {
        field: bool(ruled[judged_as, field]) for field in FIELDS if (judged_as, field) in ruled
    }
    yes_counts = {field: sum(getattr(vote, field) for vote in votes) for field in FIELDS}
    majorities = {
        field: majority(yes, len(votes) - yes, needed=campaign.overlap)
        for field, yes in yes_counts.items()
    }
    return Verdict(candidate, judged_as, votes, yes_counts, majorities, rulings)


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
        "revision__guideline_version",
        "revision__assignment__reading_seconds",
        "revision__assignment__answering_seconds",
        "revision__assignment__submitted_at",
    )
    votes = defaultdict(list)
    for candidate_id, *vote in rows:
        votes[candidate_id].append(Vote(*vote))
    return votes
