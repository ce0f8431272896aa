"""Find someone their next task, at a cost that does not grow with the campaign."""

import math
import random
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Subquery
from django.utils import timezone

from annotation import kinds
from annotation.engine import checks, gates, leases, seats
from annotation.engine.locks import lock_annotator, lock_task
from annotation.models import Assignment, Member, Seat, Task
from annotation.outcomes import Done, Wait

State = Assignment.State
PREPARING_RETRY_SECONDS = 2


@dataclass(frozen=True)
class Outlook:
    """What is open to one member, read in one statement so that nothing slips between the parts."""

    own_expired_task: int | None
    reopened_task: int | None
    next_position: int | None
    next_task: int | None
    last_position: int
    first_lease_end: datetime | None


def claim(member: Member) -> Assignment | Wait | Done:
    leases.expire(leases.overdue().exclude(member=member))
    kind = kinds.of(member.campaign)
    may_work = member.is_annotator and not gates.barrier(member)
    if may_work and (first := kind.before_claim(member)):
        return first
    outcome = _claim(member)
    if not isinstance(outcome, Assignment) and outcome.reason in ("leased", "finished"):
        if kind.is_preparing(member.campaign):
            return Wait("preparing", PREPARING_RETRY_SECONDS)
        # The last tasks may have been made between the two looks.
        outcome = _claim(member)
    return kind.after_claim(outcome) if isinstance(outcome, Assignment) else outcome


def _claim(member: Member) -> Assignment | Wait | Done:
    # One transaction a try, so that nobody waits for a task while holding another.
    while True:
        with transaction.atomic():
            if outcome := _try_to_claim(lock_annotator(member.pk)):
                return outcome


def _try_to_claim(member: Member) -> Assignment | Wait | Done | None:
    """None means that someone else was quicker."""
    for held in member.assignments.filter(state=State.LEASED):
        return held if leases.renew(held) else None
    if barrier := gates.barrier(member):
        return barrier
    if gates.is_at_quota(member):
        return Done("quota")

    outlook = _outlook(member)
    # Gold is given only while there is real work behind it.
    if outlook.own_expired_task or outlook.reopened_task or outlook.next_task:
        if not member.is_admitted:
            if task := checks.next_task(member, Task.GoldUse.QUIZ):
                return _lease(member, task, Task.GoldUse.QUIZ)
            checks.mark_quiz(member)
            if member.hold:
                return gates.barrier(member)
        if checks.is_check_due(member) and (task := checks.next_task(member, Task.GoldUse.CHECK)):
            return _lease(member, task, Task.GoldUse.CHECK)
    return _claim_a_seat(member, outlook)


def _claim_a_seat(member: Member, outlook: Outlook) -> Assignment | Wait | Done | None:
    if begun := outlook.own_expired_task or outlook.reopened_task:
        return _lease(member, begun)
    if outlook.next_task and outlook.next_position:
        if assignment := _lease(member, outlook.next_task):
            _move_cursor(member, outlook.next_position)
        return assignment
    if outlook.last_position > member.seat_cursor:
        _move_cursor(member, outlook.last_position)
    if outlook.first_lease_end:
        seconds = (outlook.first_lease_end - timezone.now()).total_seconds()
        return Wait("leased", max(1, math.ceil(seconds)))
    return Done()


def _outlook(member: Member) -> Outlook:
    dealt_with = Exists(
        Assignment.objects.filter(task=OuterRef("task"), member=member).exclude(state=State.EXPIRED)
    )
    in_campaign = Seat.objects.filter(campaign_id=member.campaign_id)
    untouched = in_campaign.filter(state=Seat.State.NEW)
    reopened = in_campaign.filter(state=Seat.State.REOPENED)
    # Seats are in task order, so tasks that others have begun come first.
    ahead = untouched.filter(~dealt_with, position__gt=member.seat_cursor).order_by("position")
    has_room = Exists(Seat.objects.filter(task=OuterRef("task"), state__in=Seat.FREE))
    own_expired = member.assignments.filter(has_room, state=State.EXPIRED).order_by("-claimed_at")
    others_leases = Assignment.objects.filter(
        ~dealt_with, state=State.LEASED, gold_use="", member__campaign_id=member.campaign_id
    )
    parts = {
        "own_expired_task": own_expired.values("task"),
        "reopened_task": reopened.filter(~dealt_with).order_by("position").values("task"),
        "next_position": ahead.values("position"),
        "next_task": ahead.values("task"),
        "first_lease_end": others_leases.order_by("lease_ends_at").values("lease_ends_at"),
    }
    firsts = {name: Subquery(rows[:1]) for name, rows in parts.items()}
    row: Any = Member.objects.values(**firsts, last_position=F("campaign__last_seat_position"))
    return Outlook(**row.get(pk=member.pk))


def _lease(member: Member, task_id: int, gold_use: str = "") -> Assignment | None:
    try:
        task = lock_task(task_id)
    except Task.DoesNotExist:  # withdrawn just now, as tasks may be until anyone has had one
        return None
    seat = seats.free_seat(task_id)
    if task.gold_use != gold_use or not (seat or gold_use):
        return None
    # Someone who returns to a task after their lease expired sees it in the same order.
    assignment = member.assignments.filter(task=task).first()
    if assignment is None:
        parts = kinds.of(member.campaign).parts(task)
        order = random.sample(parts, len(parts))
        assignment = Assignment(
            member=member, task=task, shown_order=order, claimed_at=timezone.now()
        )
    elif assignment.state != State.EXPIRED:  # skipped just now, in another tab
        return None
    assignment.state, assignment.lease_ends_at = State.LEASED, leases.lease_end(member.campaign)
    assignment.gold_use = gold_use
    changed = ["state", "lease_ends_at", "gold_use"] if assignment.pk else None
    assignment.save(update_fields=changed)
    if seat:
        seats.occupy(seat, assignment)
    if not member.is_admitted and gold_use != Task.GoldUse.QUIZ:
        # A quiz that is added later is for newcomers.
        Member.objects.filter(pk=member.pk).update(is_admitted=True)
    return assignment


def _move_cursor(member: Member, position: int) -> None:
    Member.objects.filter(pk=member.pk).update(seat_cursor=position)
