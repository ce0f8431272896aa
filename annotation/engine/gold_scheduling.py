"""When people get gold tasks (the entry quiz, hidden checks), and what follows from the score.

The caller holds the member's lock.
"""

import math
import random
from dataclasses import dataclass
from typing import Protocol

from django.utils.crypto import salted_hmac

from annotation import audit, sql
from annotation.engine import available_work
from annotation.models import Assignment, Member, Task

State, Use = Assignment.State, Task.GoldUse
ALIASES = range(1, 2**31)
OPEN_GOLD = """
    SELECT id, EXISTS (
        SELECT 1 FROM annotation_assignment WHERE member_id = %(member)s AND task_id = it.id)
    FROM annotation_task AS it WHERE campaign_id = %(campaign)s AND gold_use = %(use)s
    AND NOT EXISTS (
        SELECT 1 FROM annotation_assignment
        WHERE member_id = %(member)s AND state <> 'expired' AND task_id IN (
            SELECT id FROM annotation_task WHERE campaign_id = %(campaign)s
            AND document_id = it.document_id AND pair = it.pair))"""
QUIZ_STATES = """
    SELECT state FROM annotation_assignment WHERE member_id = %(member)s AND gold_use = 'quiz'"""


@dataclass(frozen=True)
class GoldScore:
    right: int = 0
    answers: int = 0
    tasks: int = 0

    @property
    def share(self) -> float | None:
        return self.right / self.answers if self.answers else None

    def is_below(self, mark: float) -> bool:
        return self.share is not None and self.share < mark


class GoldScorer(Protocol):
    def gold_score(self, member: Member, use: str) -> GoldScore:
        """Their score on the quiz, or on the hidden checks since a lead last resumed them."""


def next_task(member: Member, use: str) -> int | None:
    """A gold task that the member left unfinished, or else a random one with an unseen source.

    A pair need only be new itself, since a source's pairs all have their own answers.
    """
    found = sql.rows(OPEN_GOLD, member=member.pk, campaign=member.campaign_id, use=use)
    best = [pk for pk, is_begun in found if is_begun] or [pk for pk, _ in found]
    return random.choice(best) if best else None


def is_check_due(member: Member) -> bool:
    """Each run of 1/rate tasks has one check, at a position derived from the secret key."""
    rate, answered = member.campaign.check_rate, member.answered_count
    if not rate:
        return False
    stretch = math.floor((answered + 1) * rate - 1e-9)
    first, following = (math.floor(n / rate + 1e-9) for n in (stretch, stretch + 1))
    draw = int.from_bytes(salted_hmac("hidden check", f"{member.pk} {stretch}").digest())
    return answered == first + draw % (following - first)


def can_be_claimed_again(check: Assignment) -> bool:
    """Whether they may retake an expired check. If not, it must look like a task others took."""
    member = check.member
    is_check = check.task.gold_use == Use.CHECK
    return is_check and is_check_due(member) and available_work.of(member).has_work


def aliases(task: Task, parts: list[int]) -> dict[int, int]:
    """Random ids for a task's candidates. Real ids rise from task to task, so gold stands out."""
    draw = random.Random(salted_hmac("candidate aliases", str(task.pk)).digest())
    return dict(zip(parts, draw.sample(ALIASES, len(parts)), strict=True))


def mark_quiz(member: Member, kind: GoldScorer) -> None:
    """Admit someone who has finished the quiz, or turn them away. Otherwise do nothing."""
    if member.is_admitted or member.hold:
        return
    states = {state for (state,) in sql.rows(QUIZ_STATES, member=member.pk)}
    if not states or State.LEASED in states or next_task(member, Use.QUIZ):
        return
    score = kind.gold_score(member, Use.QUIZ)
    if score.is_below(member.campaign.quiz_pass_share):
        member.hold = Member.Hold.FAILED_QUIZ
        audit.record("The quiz turned away", by=None, member=member, detail=_described(score))
    else:
        member.is_admitted = True
    member.save(update_fields=["hold", "is_admitted"])


def apply_gold_rule(member: Member, kind: GoldScorer) -> None:
    campaign = member.campaign
    if campaign.pause_below is None or member.hold:
        return
    score = kind.gold_score(member, Use.CHECK)
    if score.tasks >= campaign.pause_after and score.is_below(campaign.pause_below):
        member.hold = Member.Hold.FAILED_CHECKS
        member.save(update_fields=["hold"])
        audit.record("The gold rule paused", by=None, member=member, detail=_described(score))


def quiz_place(assignment: Assignment) -> dict[str, int]:
    quiz = assignment.member.campaign.tasks.filter(gold_use=Use.QUIZ).exclude(pk=assignment.task_id)
    done = assignment.member.assignments.filter(task__in=quiz, state=State.SUBMITTED)
    return {"number": done.count() + 1, "of": quiz.count() + 1}


def _described(score: GoldScore) -> str:
    return f"{score.right} of {score.answers} gold answers were right."
