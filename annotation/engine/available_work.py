"""What is open to one member, read in one statement so that nothing slips between the parts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotation import compiled
from annotation.models import Assignment, Campaign, Member, Seat

State = Assignment.State


@dataclass(frozen=True)
class AvailableWork:
    held_assignment: int | None
    are_others_overdue: bool
    own_expired_task: int | None
    reopened_task: int | None
    next_position: int | None
    next_task: int | None
    # These two are read only for someone who has no work.
    last_position: int = 0
    first_lease_end: datetime | None = None

    @property
    def has_work(self) -> bool:
        return bool(self.own_expired_task or self.reopened_task or self.next_task)


def of(member: Member) -> AvailableWork:
    given = member.pk, member.campaign_id, member.seat_cursor, timezone.now()
    outlook = AvailableWork(**_work(*given)[0])
    if outlook.has_work or outlook.held_assignment:
        return outlook
    return AvailableWork(**_work_or_wait(*given)[0])


@compiled.rows
def _work(member: int, campaign: int, cursor: int, now: datetime) -> QuerySet[Any, Any]:
    return Campaign.objects.filter(pk=campaign).values(**_parts(member, campaign, cursor, now))


@compiled.rows
def _work_or_wait(member: int, campaign: int, cursor: int, now: datetime) -> QuerySet[Any, Any]:
    others_leases = Assignment.objects.filter(
        ~_dealt_with(member), state=State.LEASED, gold_use="", member__campaign=campaign
    )
    return Campaign.objects.filter(pk=campaign).values(
        **_parts(member, campaign, cursor, now),
        last_position=F("last_seat_position"),
        first_lease_end=_first(others_leases.order_by("lease_ends_at"), "lease_ends_at"),
    )


def _parts(member: int, campaign: int, cursor: int, now: datetime) -> dict[str, Any]:
    own = Assignment.objects.filter(member=member)
    has_room = Exists(Seat.objects.filter(task=OuterRef("task"), state__in=Seat.FREE))
    own_expired = own.filter(has_room, state=State.EXPIRED).order_by("-claimed_at")
    # Seats are in task order, so tasks that others have begun come first.
    of_use = Seat.objects.filter(~_dealt_with(member), campaign=campaign).order_by("position")
    ahead = of_use.filter(state=Seat.State.NEW, position__gt=cursor)
    overdue = Assignment.objects.filter(lease_ends_at__lt=now).exclude(member=member)
    return {
        "held_assignment": _first(own.filter(state=State.LEASED), "pk"),
        "are_others_overdue": Exists(overdue),
        "own_expired_task": _first(own_expired, "task"),
        "reopened_task": _first(of_use.filter(state=Seat.State.REOPENED), "task"),
        "next_position": _first(ahead, "position"),
        "next_task": _first(ahead, "task"),
    }


def _dealt_with(member: int) -> Exists:
    own = Assignment.objects.filter(task=OuterRef("task"), member=member)
    return Exists(own.exclude(state=State.EXPIRED))


def _first(rows: QuerySet[Any], column: str) -> Subquery:
    return Subquery(rows.values(column)[:1])
