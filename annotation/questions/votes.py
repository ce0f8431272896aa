"""Each candidate with its counted votes and its verdicts, read a few tasks at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import F

from annotation.models import Campaign, Revision, Ruling, Task
from annotation.questions import answer_store, equal_texts
from annotation.questions.tallies import Tally
from annotation.questions.types import Criterion, Question
from generation.models import Candidate

TASKS_PER_QUERY = 500
REVISIONS_PER_QUERY = 5000


class Metadata(NamedTuple):
    """What one person's votes on a task share."""

    member_id: int
    shown_order: list[int]
    revision: int
    guideline_version: int | None
    reading_seconds: float | None
    answering_seconds: float | None
    submitted_at: datetime
    as_imported: dict[str, Any] | None


class Vote(NamedTuple):
    answers: answer_store.Values
    metadata: Metadata

    @property
    def member_id(self) -> int:
        return self.metadata.member_id


@dataclass(frozen=True)
class Judged:
    """Verdicts are derived from the votes each time, and never stored."""

    candidate: Candidate
    judged_as: int  # the first candidate of the set with this text, which is the one shown
    votes: list[Vote]
    rulings: dict[str, Any]  # the lead's, on the criteria that they adjudicated
    questions: Sequence[Question]
    needed: int  # votes, for a verdict

    @property
    def same_as(self) -> int | None:
        return None if self.judged_as == self.candidate.pk else self.judged_as

    @cached_property
    def numbers(self) -> dict[Criterion, list[int]]:
        """What the votes count as, in their order."""
        found: dict[Criterion, list[int]] = {}
        for question in self.questions:
            rows = [question.numbers(vote.answers[question.field]) for vote in self.votes]
            found |= {one: [row[at] for row in rows] for at, one in enumerate(question.criteria)}
        return found

    @cached_property
    def majorities(self) -> dict[str, Any]:
        """The commonest answer on each criterion that is no scale. None while undecided."""
        found = {}
        for one, numbers in self.numbers.items():
            if not one.is_ordered:
                verdict = Tally(one, tuple(sorted(numbers))).verdict(self.needed)
                found[one.field] = None if verdict is None else one.answer_for(verdict)
        return found

    @cached_property
    def means(self) -> dict[str, float | None]:
        """Of the scales."""
        return {
            one.field: fmean(numbers) if numbers else None
            for one, numbers in self.numbers.items()
            if one.is_ordered
        }

    @property
    def passes(self) -> bool | None:
        """Whether every majority is yes."""
        return _all_yes(self.majorities.values())

    @property
    def passes_with_rulings(self) -> bool | None:
        """None without any rulings."""
        verdicts = [self.rulings.get(field, own) for field, own in self.majorities.items()]
        return _all_yes(verdicts) if self.rulings else None


def by_task(
    campaign: Campaign, tasks: Iterable[Task] | None = None
) -> Iterator[tuple[Task, list[Judged]]]:
    """By default all tasks but gold, in the order of import."""
    if tasks is None:
        everything = campaign.study_tasks.select_related("document", "correction", "candidate_set")
        tasks = everything.order_by("document").iterator()
    remaining, questions = iter(tasks), campaign.questions
    criteria = {one.field: one for one in campaign.criteria}
    while batch := list(islice(remaining, TASKS_PER_QUERY)):
        votes = _counted_votes(questions, batch)
        rulings: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        for (pk, field), value in Ruling.standing(batch).items():
            rulings[pk][field] = criteria[field].answer_for(value)
        candidates: defaultdict[int | None, list[Candidate]] = defaultdict(list)
        in_batch = Candidate.objects.filter(candidate_set__in=[t.candidate_set_id for t in batch])
        for candidate in in_batch.order_by("position"):
            candidates[candidate.candidate_set_id].append(candidate)
        for task in batch:
            own, judged = candidates[task.candidate_set_id], []
            needed = campaign.overlap + task.extra_seats
            shown = equal_texts.judged_as((one.pk, one.text) for one in own)
            for one, first in zip(own, shown.values(), strict=True):
                # A study that was run elsewhere may have had a repeated text rated again.
                cast = list((votes[first] | votes[one.pk]).values())
                judged.append(Judged(one, first, cast, rulings[first], questions, needed))
            yield task, judged


def _counted_votes(
    questions: Sequence[Question], tasks: Sequence[Task]
) -> dict[int, dict[int, Vote]]:
    """By candidate and member. A vote counts if it has a seat and is of the latest revision."""
    counted = Revision.objects.filter(
        assignment__seat__task__in=[task.pk for task in tasks],
        number=F("assignment__revision_number"),
    )
    rows = counted.order_by("assignment__member").values_list(
        *("pk", "assignment__member", "assignment__shown_order", "number", "guideline_version"),
        *("assignment__reading_seconds", "assignment__answering_seconds"),
        *("assignment__submitted_at", "assignment__as_imported"),
    )
    revisions = {pk: Metadata(*about) for pk, *about in rows}
    given, ids = defaultdict(list), iter(revisions)
    while some := list(islice(ids, REVISIONS_PER_QUERY)):
        for row in answer_store.read(questions, revision__in=some):
            given[row[0]].append(row)
    votes: defaultdict[int, dict[int, Vote]] = defaultdict(dict)
    for revision, metadata in revisions.items():
        for _, candidate, values in given[revision]:
            votes[candidate][metadata.member_id] = Vote(values, metadata)
    return votes


def _all_yes(verdicts: Iterable[int | None]) -> bool | None:
    """One no settles it, however the undecided ones might fall."""
    seen = set(verdicts)
    if False in seen:
        return False
    return None if None in seen else True
