"""Write and read the answers to a campaign's questions. Nothing else touches their table."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast

from annotation import sql
from annotation.deferred import pd
from annotation.models import Answer, Assignment, Campaign
from annotation.questions.types import Comment, Question, criteria_of, numbers_of
from corpora import batches

ROWS_PER_INSERT = 20  # a statement is prepared for each number of rows up to this

Values = Mapping[str, Any]  # by question, in the campaign's order


def add(questions: Sequence[Question], rows: Iterable[tuple[int, int, Sequence[Any]]]) -> None:
    """Each row is a revision's id, a candidate's id, and a value for each question."""
    for chunk in batches.chunks(rows, ROWS_PER_INSERT):
        cells = (
            cell for *ids, own in chunk for cell in (*ids, json.dumps(_checked(questions, own)))
        )
        sql.execute(_inserting(len(chunk)), **{f"c{at}": cell for at, cell in enumerate(cells)})


def add_many(questions: Sequence[Question], rows: Iterable[tuple[int, int, Sequence[Any]]]) -> None:
    """Like `add`, for an import. Its rows share their values, so each is turned into text once."""
    texts: dict[int, tuple[Sequence[Any], str]] = {}

    def text_of(values: Sequence[Any]) -> str:
        if id(values) not in texts:
            texts[id(values)] = values, json.dumps(_checked(questions, values))
        return texts[id(values)][1]

    stored = ((revision, candidate, text_of(values)) for revision, candidate, values in rows)
    batches.insert(Answer(), ("revision", "candidate", "values"), stored)


def read(questions: Sequence[Question], **filters: Any) -> Iterator[tuple[int, int, Values]]:
    """The revision's id, the candidate's id and the values of each matching `Answer`."""

    # Few combinations of answers occur, so each is parsed once and the rows share the result.
    @cache
    def parsed(text: str) -> Values:
        stored = json.loads(text)
        return {question.field: stored[question.field] for question in questions}

    return ((revision, pk, parsed(text)) for revision, pk, text in _rows(**filters))


def latest(assignment: Assignment) -> dict[int, Values]:
    """The answers that were last submitted, by candidate."""
    rows = read(
        assignment.member.campaign.questions,
        revision__assignment=assignment,
        revision__number=assignment.revision_number,
    )
    return {candidate: values for _, candidate, values in rows}


def by_person_and_task(campaign: Campaign) -> dict[tuple[int, int], dict[int, tuple[Any, ...]]]:
    """The latest answers by member and task, and then by candidate, in the questions' order."""
    submitted = Assignment.objects.filter(
        member__campaign=campaign, state=Assignment.State.SUBMITTED
    )
    standing = submitted.filter(revisions__number=F("revision_number"))
    owners = {pk: key for pk, *key in standing.values_list("revisions", "member", "task")}
    found: dict[tuple[int, int], dict[int, tuple[Any, ...]]] = {}
    questions = campaign.questions

    @cache
    def parsed(text: str) -> tuple[Any, ...]:
        stored = json.loads(text)
        return tuple(stored[question.field] for question in questions)

    answers = Answer.objects.filter(revision__assignment__in=submitted)
    rows = answers.values_list("revision", "candidate", Cast("values", TextField()))
    for revision, pk, text in rows.iterator():
        if key := owners.get(revision):
            found.setdefault((key[0], key[1]), {})[pk] = parsed(text)
    return found


def with_comments_changed(
    campaign: Campaign, change: Callable[[str], str]
) -> Iterator[tuple[QuerySet[Answer], dict[str, Any]]]:
    """For an erasure: each row that `change` would alter, in any revision, and its update."""
    fields = [one.field for one in campaign.questions if isinstance(one, Comment)]
    answers = Answer.objects.filter(revision__assignment__member__campaign=campaign)
    for pk, values in answers.values_list("pk", "values") if fields else ():
        if (changed := values | {field: change(values[field]) for field in fields}) != values:
            yield Answer.objects.filter(pk=pk), {"values": changed}


def numbers(campaign: Campaign, **filters: Any) -> Iterator[tuple[int, int, Sequence[int]]]:
    """What `table` holds, without pandas: a task, a candidate, and a number for each criterion."""
    submitted = Assignment.objects.filter(
        member__campaign=campaign, state=Assignment.State.SUBMITTED, **filters
    )
    standing = submitted.filter(revisions__number=F("revision_number"))
    tasks, questions = dict(standing.values_list("revisions", "task")), campaign.questions
    parsed = cache(lambda text: numbers_of(questions, json.loads(text)))
    for revision, candidate, text in _rows(revision__assignment__in=submitted):
        if revision in tasks:
            yield tasks[revision], candidate, parsed(text)


def table(campaign: Campaign, **filters: Any) -> pd.DataFrame:
    """The latest answers of the matching assignments, a row for each person and candidate.

    The columns are `assignment`, `task`, `member`, `counted`, `candidate` and a number for each
    criterion. Gold, late and excluded answers are not `counted`.
    """
    submitted = Assignment.objects.filter(
        member__campaign=campaign, state=Assignment.State.SUBMITTED, **filters
    )
    standing = submitted.filter(revisions__number=F("revision_number"))
    assignments = pd.DataFrame(
        list(standing.values_list("pk", "task", "member", "revisions", "seat")),
        columns=["assignment", "task", "member", "revision", "seat"],
    )
    counted = assignments.pop("seat").notna()
    rows = _rows(revision__assignment__in=submitted)
    given = pd.DataFrame(rows, columns=["revision", "candidate", "text"], dtype=object)
    codes, texts = pd.factorize(given.pop("text"))
    questions = campaign.questions
    numbers = [numbers_of(questions, json.loads(text)) for text in texts]
    values = pd.DataFrame(numbers, columns=[one.field for one in criteria_of(questions)])
    given = given.join(values.iloc[codes].reset_index(drop=True)).astype(int)
    merged = (
        assignments.astype(int)
        .assign(counted=counted)
        .merge(given, on="revision")
        .drop(columns="revision")
    )
    # Sorted, so that seeded statistics do not depend on the order in which the database replies.
    return merged.sort_values(["task", "candidate", "member"], ignore_index=True)


@cache
def _inserting(count: int) -> str:
    rows = (f"(%(c{at})s, %(c{at + 1})s, %(c{at + 2})s)" for at in range(0, 3 * count, 3))
    columns = 'revision_id, candidate_id, "values"'
    return f"INSERT INTO annotation_answer ({columns}) VALUES {', '.join(rows)}"


def _checked(questions: Sequence[Question], values: Sequence[Any]) -> Values:
    """The database cannot check inside JSON. Callers have refused a person's bad input already."""
    for question, value in zip(questions, values, strict=True):
        if not question.allows(value):
            raise ValueError(f"{value!r} is not an answer to the question {question.field!r}")
    return {one.field: one.as_stored(value) for one, value in zip(questions, values, strict=True)}


def _rows(**filters: Any) -> list[tuple[int, int, str]]:
    """With the values as unparsed JSON."""
    text = Cast("values", TextField())
    return list(Answer.objects.filter(**filters).values_list("revision", "candidate", text))
