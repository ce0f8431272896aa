"""Each candidate with its counted votes, read a few tasks at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F, QuerySet

from annotation.models import Campaign, Judgment, Rating, Revision, Ruling, Task
from annotation.questions.types import Question
from generation.models import Candidate

TASKS_PER_QUERY = 500
REVISIONS_PER_QUERY = 5000


@dataclass(frozen=True)
class Questionnaire:
    """A kind's questions, and the model that has a column for each."""

    questions: Sequence[Question]
    model: type[Judgment] | type[Rating]

    @property
    def fields(self) -> list[str]:
        return [question.field for question in self.questions]

    @property
    def rows(self) -> QuerySet[Any]:
        return self.model.objects.all()

    def answers(self, stored: Sequence[int]) -> dict[str, int]:
        pairs = zip(self.questions, stored, strict=True)
        return {one.field: bool(value) if one.is_yes_or_no else value for one, value in pairs}


class Answer(NamedTuple):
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
    answers: Mapping[str, int]
    answer: Answer

    @property
    def member_id(self) -> int:
        return self.answer.member_id


@dataclass(frozen=True)
class Judged:
    candidate: Candidate
    judged_as: int  # the first candidate of the set with this text, which is the one shown
    votes: list[Vote]
    rulings: dict[str, int]  # the lead's, on the questions that they adjudicated

    @property
    def same_as(self) -> int | None:
        return None if self.judged_as == self.candidate.pk else self.judged_as


def first_with_each_text(candidates: Iterable[tuple[int, str]]) -> dict[str, int]:
    """Candidates with the same text are judged once, as the first of them."""
    first: dict[str, int] = {}
    for pk, text in candidates:
        first.setdefault(text, pk)
    return first


def by_task(
    asked: Questionnaire, campaign: Campaign, tasks: Iterable[Task] | None = None
) -> Iterator[tuple[Task, list[Judged]]]:
    """By default all tasks but gold, in the order of import."""
    if tasks is None:
        everything = campaign.study_tasks.select_related("document", "candidate_set")
        tasks = everything.order_by("document").iterator()
    remaining = iter(tasks)
    while batch := list(islice(remaining, TASKS_PER_QUERY)):
        votes = _counted_votes(asked, batch)
        rulings: defaultdict[int, dict[str, int]] = defaultdict(dict)
        for (pk, field), value in Ruling.standing(batch).items():
            rulings[pk][field] = value
        candidates: defaultdict[int | None, list[Candidate]] = defaultdict(list)
        in_batch = Candidate.objects.filter(candidate_set__in=[t.candidate_set_id for t in batch])
        for candidate in in_batch.order_by("position"):
            candidates[candidate.candidate_set_id].append(candidate)
        for task in batch:
            own = candidates[task.candidate_set_id]
            shown = first_with_each_text((one.pk, one.text) for one in own)
            firsts = [shown[candidate.text] for candidate in own]
            judged = [
                Judged(one, first, _on(votes, one.pk, first), rulings[first])
                for one, first in zip(own, firsts, strict=True)
            ]
            yield task, judged


def _on(votes: dict[int, dict[int, Vote]], candidate: int, first: int) -> list[Vote]:
    """A study that was run elsewhere may have had a repeated text rated again."""
    return list((votes[first] | votes[candidate]).values())


def _counted_votes(asked: Questionnaire, tasks: Sequence[Task]) -> dict[int, dict[int, Vote]]:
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
    answers = {pk: Answer(*about) for pk, *about in rows}
    # Few combinations of answers occur, so the votes share them.
    named = cache(asked.answers)
    given, ids = defaultdict(list), list(answers)
    for start in range(0, len(ids), REVISIONS_PER_QUERY):
        own = asked.rows.filter(revision__in=ids[start : start + REVISIONS_PER_QUERY])
        query = own.values_list("revision", "candidate", *asked.fields).query
        # As the database gives them: converting each cell would take a sixth of a large export.
        with connection.cursor() as cursor:
            cursor.execute(*query.sql_with_params())
            for row in cursor.fetchall():
                given[row[0]].append(row)
    votes: defaultdict[int, dict[int, Vote]] = defaultdict(dict)
    for revision, answer in answers.items():
        for row in given[revision]:
            votes[row[1]][answer.member_id] = Vote(named(row[2:]), answer)
    return votes
