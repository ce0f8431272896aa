"""Answers to gold, marked against the gold answers as they are now."""

from typing import Any

import pandas as pd

from annotation.engine.gold_scheduling import GoldScore
from annotation.models import Campaign, GoldAnswer, Member, Task
from annotation.questions import answer_store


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


def score(rows: pd.DataFrame) -> GoldScore:
    return GoldScore(int(rows["right"].sum()), len(rows), rows["task"].nunique())


def scores_by(rows: pd.DataFrame, column: str) -> dict[Any, GoldScore]:
    return {key: score(own) for key, own in rows.groupby(column)}


def quiz_score(member: Member) -> GoldScore:
    return score(marked(member.campaign, Task.GoldUse.QUIZ, member=member))


def recent_check_score(member: Member) -> GoldScore:
    """Only checks since a lead resumed them, or the gold rule would pause them again at once."""
    since = {"submitted_at__gt": member.resumed_at} if member.resumed_at else {}
    return score(marked(member.campaign, Task.GoldUse.CHECK, member=member, **since))
