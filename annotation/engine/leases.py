"""A lease holds a seat while its owner works. It ends by a submit, a skip or the clock."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.engine import seats
from annotation.engine.locks import lock_task
from annotation.errors import Conflict
from annotation.models import Assignment, Member, Task

State = Assignment.State


def renew(assignment: Assignment) -> bool:
    """Extend the lease, and say whether there still was one."""
    # Conditional, so that a renewal racing with a submit or an expiry revives nothing.
    leased = Assignment.objects.filter(pk=assignment.pk, state=State.LEASED)
    return bool(leased.update(lease_ends_at=assignment.member.campaign.lease_end()))


@transaction.atomic
def skip(assignment: Assignment, *, reason: str = "") -> None:
    """Give the task to others. This person will not get it again."""
    lock_task(assignment.task_id)
    assignment.refresh_from_db(fields=["state"])
    if assignment.state == State.SUBMITTED:
        raise Conflict("This task is answered already, so it cannot be skipped.")
    if assignment.gold_use == Task.GoldUse.QUIZ:
        raise Conflict("A quiz task cannot be skipped.")
    if assignment.state != State.SKIPPED:
        assignment.state, assignment.lease_ends_at = State.SKIPPED, None
        assignment.skip_reason, assignment.has_draft = reason, False
        assignment.save(update_fields=["state", "lease_ends_at", "skip_reason", "has_draft"])
        seats.vacate(assignment)


def expire_leases() -> None:
    expire(overdue())


def end_lease_of(member: Member) -> None:
    expire(member.assignments.filter(state=State.LEASED))


def stop_offering(task: Task) -> None:
    """End its leases and remove its seats. Its answers stay. The caller holds its lock."""
    expire(task.assignments.filter(state=State.LEASED))
    seats.remove(task.seats.all())


def overdue() -> QuerySet[Assignment]:
    return Assignment.objects.filter(lease_ends_at__lt=timezone.now())


def expire(leases: QuerySet[Assignment]) -> None:
    for assignment in list(leases):
        with transaction.atomic():
            lock_task(assignment.task_id)
            # Matched again under the lock: its owner may have just renewed or submitted it.
            if leases.filter(pk=assignment.pk).update(state=State.EXPIRED, lease_ends_at=None):
                seats.vacate(assignment)
