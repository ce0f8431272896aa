"""Each annotator's record: gold accuracy, agreement, pace, and what a lead should look into."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Count, Exists, OuterRef, Q

from annotation.deferred import pd
from annotation.engine.gold_scheduling import GoldScore
from annotation.models import Assignment, Campaign, Member, Task
from annotation.quality import scores
from annotation.quality.pace import Pace, paces
from annotation.questions import answer_store
from annotation.stats.annotators import Profile, profiles
from annotation.stats.ballots import Ballots, encode
from annotation.stats.intervals import UNDEFINED, Estimate, bundles, shares, some_at_a_time

Use = Task.GoldUse
CONCERNS = {
    "fast": "Too fast",
    "same_answer": "Same answer",
    "chance": "At chance",
    "copying": "Copying",
}


@dataclass(frozen=True)
class Record:
    member: Member
    skipped: int
    quiz: GoldScore
    checks: GoldScore
    gold_accuracy: Estimate  # over the quiz and the hidden checks
    profile: Profile | None
    pace: Pace | None
    concerns: list[tuple[str, str]]  # each a label and a sentence


def records(campaign: Campaign, *, including: Member | None = None) -> list[Record]:
    """People are compared with those who are not excluded, and with `including`."""
    has_worked = Exists(Assignment.objects.filter(member=OuterRef("pk")))
    listed = campaign.members.filter(Q(role=Member.Role.ANNOTATOR) | has_worked)
    members = {member.pk: member for member in listed.select_related("person").order_by("pk")}
    skips = Assignment.objects.filter(member__campaign=campaign, state=Assignment.State.SKIPPED)
    skipped = dict(skips.values_list("member").annotate(Count("pk")).order_by())
    timed = paces(campaign)
    quiz, checks, accuracy, compared = {}, {}, {}, {}
    if campaign.questions:
        marks = [scores.marked(campaign, use) for use in (Use.QUIZ, Use.CHECK)]
        quiz, checks = (scores.scores_by(rows, "member") for rows in marks)
        accuracy = _accuracies(pd.concat(marks))
        kept = [m.pk for m in members.values() if m == including or m.status != m.Status.EXCLUDED]
        compared = _profiles(campaign, kept)

    def concerns(pk: int) -> list[tuple[str, str]]:
        found = [("fast", timed[pk].concern)] if pk in timed and timed[pk].concern else []
        for concern in compared[pk].concerns if pk in compared else []:
            found.append((concern.code, concern.text(lambda other: members[other].name)))
        return [(CONCERNS[code], sentence) for code, sentence in found]

    return [
        Record(
            member,
            skipped.get(pk, 0),
            quiz.get(pk, GoldScore()),
            checks.get(pk, GoldScore()),
            accuracy.get(pk, UNDEFINED),
            compared.get(pk),
            timed.get(pk),
            concerns(pk),
        )
        for pk, member in members.items()
    ]


def record_of(member: Member) -> Record | None:
    """None for a lead or reviewer who has never had a task."""
    return next((r for r in records(member.campaign, including=member) if r.member == member), None)


def _accuracies(marks: pd.DataFrame) -> dict[Any, Estimate]:
    if marks.empty:
        return {}
    (tasks, every), (people, ids) = (encode(marks[key], sort=True) for key in ("task", "member"))
    right, scored = marks["right"].to_numpy(float), np.ones(len(marks))
    found: dict[Any, Estimate] = {}
    for some in some_at_a_time(bundles(len(every))[tasks], people, len(ids)):
        found.update(zip(ids[some.codes], shares(some.sums(right), some.sums(scored)), strict=True))
    return found


def _profiles(campaign: Campaign, members: list[int]) -> dict[int, Profile]:
    """Late answers are included: they do not count, but they say as much about a person."""
    answers = answer_store.table(campaign, gold_use="", task__gold_use="")
    answers = answers[answers["member"].isin(members)]
    return profiles(
        {
            f"“{question.label}”": Ballots.of(
                items=answers["candidate"],
                annotators=answers["member"],
                labels=answers[question.field],
                sources=answers["task"],
                scale=question.scale,
                level=question.level,
            )
            for question in campaign.criteria
        }
    )
