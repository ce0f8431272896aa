"""Answers to gold, marked against the gold answers as they are now."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from annotation.deferred import pd
from annotation.engine.gold_scheduling import GoldScore
from annotation.models import Campaign, GoldAnswer, Member, Task
from annotation.questions import answer_store


class Mark(NamedTuple):
    task: int
    candidate: int
    question: str
    given: int
    right: bool


def marked(campaign: Campaign, *uses: str, **only: Any) -> pd.DataFrame:
    """One row for each scored answer: `member`, `task`, `candidate`, `question`, `given`, `right`.

    A task that is no longer gold is left out, so a faulty one counts against nobody.
    """
    tolerances = {criterion.field: criterion.tolerance for criterion in campaign.criteria}
    keys = ["task", "candidate", "question"]
    gold = GoldAnswer.objects.filter(task__campaign=campaign, task__gold_use__in=Task.GoldUse)
    expected = pd.DataFrame(list(gold.values_list(*keys, "value")), columns=[*keys, "value"])
    given = answer_store.table(campaign, gold_use__in=uses, **only).melt(
        ["member", "task", "candidate"], list(tolerances), var_name="question", value_name="given"
    )
    both = given.merge(expected, on=keys)
    gaps = (both["given"] - both["value"]).abs()
    return both.assign(right=gaps <= both["question"].map(tolerances).astype(int))


def scores_by(rows: pd.DataFrame, column: str) -> dict[Any, GoldScore]:
    each = rows.groupby(column).agg(
        right=("right", "sum"), scored=("right", "size"), tasks=("task", "nunique")
    )
    return {key: GoldScore(*map(int, counts)) for key, *counts in each.itertuples()}


def marks_of(member: Member, use: str, **only: Any) -> list[Mark]:
    """One person's rows of `marked`. It is on an annotator's path, so it does without pandas."""
    campaign, criteria = member.campaign, member.campaign.criteria
    answers = list(answer_store.numbers(campaign, member=member, gold_use=use, **only))
    tasks = {task for task, _, _ in answers}
    gold = GoldAnswer.objects.filter(task__in=tasks, task__gold_use__in=Task.GoldUse)
    rows = gold.values_list("task", "candidate", "question", "value")
    expected = {(task, pk, question): value for task, pk, question, value in rows}
    return [
        Mark(*key, given, abs(given - expected[key]) <= criterion.tolerance)
        for task, candidate, numbers in answers
        for criterion, given in zip(criteria, numbers, strict=True)
        if (key := (task, candidate, criterion.field)) in expected
    ]


def total(marks: Sequence[Mark]) -> GoldScore:
    return GoldScore(sum(one.right for one in marks), len(marks), len({one.task for one in marks}))


def quiz_score(member: Member) -> GoldScore:
    return total(marks_of(member, Task.GoldUse.QUIZ))


def recent_check_score(member: Member) -> GoldScore:
    """Only checks since a lead resumed them, or the gold rule would pause them again at once."""
    since = {"submitted_at__gt": member.resumed_at} if member.resumed_at else {}
    return total(marks_of(member, Task.GoldUse.CHECK, **since))
