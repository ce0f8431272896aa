"""Find someone their next task, at a cost that does not grow with the campaign."""

import math

from django.db import transaction
from django.utils import timezone

from annotation import sql
from annotation.engine import available_work, gates, gold_scheduling, leases, seats
from annotation.engine.available_work import AvailableWork
from annotation.engine.kind import Kind
from annotation.engine.locks import lock_annotator, lock_task
from annotation.engine.outcomes import Done, Wait
from annotation.models import Assignment, Member, Task

State = Assignment.State
MOVE_CURSOR = """
    UPDATE annotation_member SET seat_cursor = %(position)s, rewinds = %(rewinds)s
    WHERE id = %(id)s"""


def claim(member: Member, kind: Kind) -> Assignment | Wait | Done:
    may_work = member.is_annotator and not gates.barrier(member)
    if may_work and (first := kind.before_claim(member)):
        return first
    outcome = _claim(member, kind)
    if not isinstance(outcome, Assignment) and outcome.reason in ("leased", "finished"):
        if kind.is_preparing(member.campaign) or member.campaign.corpus.is_being_imported_into:
            return Wait("preparing", gates.PREPARING_RETRY_SECONDS)
        # Preparation may have added its last tasks and ended since the first try.
        outcome = _claim(member, kind)
    return kind.after_claim(outcome) if isinstance(outcome, Assignment) else outcome


def _claim(member: Member, kind: Kind) -> Assignment | Wait | Done:
    # Each try has its own transaction, so nobody waits for one task's lock while holding another.
    while True:
        with transaction.atomic():
            if outcome := _try_to_claim(lock_annotator(member.pk), kind):
                return outcome
            transaction.set_rollback(True)
        leases.expire(leases.overdue().exclude(member=member))


def _try_to_claim(member: Member, kind: Kind) -> Assignment | Wait | Done | None:
    """None means try again: someone took the seat first, or overdue leases must be expired."""
    work = available_work.of(member)
    if work.are_others_overdue:
        return None
    if work.held_assignment:
        held = member.assignments.get(pk=work.held_assignment)
        return held if leases.renew(held) else None
    gold_scheduling.mark_quiz(member, kind)  # a lead may have removed their last quiz tasks
    if barrier := gates.barrier(member):
        return barrier
    if gates.is_at_quota(member):
        return Done("quota")

    # Gold is given only while real tasks remain for this person.
    if work.has_work:
        if not member.is_admitted and (
            task := gold_scheduling.next_task(member, Task.GoldUse.QUIZ)
        ):
            return _lease(member, kind, task, Task.GoldUse.QUIZ)
        if gold_scheduling.is_check_due(member) and (
            task := gold_scheduling.next_task(member, Task.GoldUse.CHECK)
        ):
            return _lease(member, kind, task, Task.GoldUse.CHECK)
    return _claim_a_seat(member, kind, work)


def _claim_a_seat(
    member: Member, kind: Kind, work: AvailableWork
) -> Assignment | Wait | Done | None:
    if begun := work.own_expired_task or work.reopened_task:
        return _lease(member, kind, begun)
    if work.next_task:
        # If they had leased this task before, it would have come up as `own_expired_task`.
        if assignment := _lease(member, kind, work.next_task, is_new_to_them=True):
            _move_cursor(member, work.next_position)
        return assignment
    if work.last_position > member.cursor:
        _move_cursor(member, work.last_position)
    if member.campaign.coming_overlap:
        return Wait("preparing", gates.PREPARING_RETRY_SECONDS)
    if work.first_lease_end:
        seconds = (work.first_lease_end - timezone.now()).total_seconds()
        return Wait("leased", max(1, math.ceil(seconds)))
    return Done()


def _move_cursor(member: Member, position: int | None) -> None:
    """`rewinds` was read before the seats, so a rewind since then also applies to this move."""
    sql.execute(MOVE_CURSOR, id=member.pk, position=position, rewinds=member.campaign.rewinds)


def _lease(
    member: Member, kind: Kind, task_id: int, gold_use: str = "", *, is_new_to_them: bool = False
) -> Assignment | None:
    """Returns None if the task is no longer available. The caller must then roll back."""
    try:
        task = lock_task(task_id)
    except Task.DoesNotExist:  # just deleted by `seats.withdraw_tasks`
        return None
    if task.gold_use != gold_use:
        return None
    # Someone who returns to a task after their lease expired sees it in the same order.
    assignment = None if is_new_to_them else member.assignments.filter(task=task).first()
    if assignment is None:
        parts = kind.parts(task)
        order, aliases = kind.shown_order(task, parts), gold_scheduling.aliases(task, parts)
        assignment = Assignment(
            member=member,
            task=task,
            source_version=task.source_version,
            shown_order=order,
            aliases=[aliases[part] for part in order],
            claimed_at=timezone.now(),
        )
    elif assignment.state != State.EXPIRED:  # skipped just now, in another tab
        return None
    assignment.state, assignment.lease_ends_at = State.LEASED, member.campaign.lease_end()
    assignment.gold_use = gold_use
    if assignment.pk:
        sql.update(assignment, "state", "lease_ends_at", "gold_use")
    else:
        sql.insert(assignment)
    if not (gold_use or seats.take(assignment)):
        return None
    if not member.is_admitted and gold_use != Task.GoldUse.QUIZ:
        # A quiz that is added later is for newcomers.
        member.is_admitted = True
        sql.update(member, "is_admitted")
    return assignment
