"""What work is open to one member, read in one statement so that no seat moves in between."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from annotation import sql
from annotation.models import Member

# The member has not met the task, or only under a lease that expired.
IS_OPEN_TO_THEM = """NOT EXISTS (
    SELECT 1 FROM annotation_assignment AS own
    WHERE own.task_id = it.task_id AND own.member_id = %(member)s AND own.state <> 'expired')"""
# Seats are in task order, so tasks that others have begun come first.
SEATS = f"annotation_seat AS it WHERE campaign_id = %(campaign)s AND {IS_OPEN_TO_THEM}"
NEXT_SEAT = f"{SEATS} AND state = 'new' AND position > %(cursor)s ORDER BY position LIMIT 1"
# These select the fields of AvailableWork, in their order. With EXISTS in place of the second,
# a plan that is made for any time would expect an overdue lease soon, and scan all assignments.
WORK = f"""SELECT
    (SELECT id FROM annotation_assignment WHERE member_id = %(member)s AND state = 'leased'),
    (SELECT id FROM annotation_assignment WHERE lease_ends_at < %(now)s AND member_id <> %(member)s
        ORDER BY lease_ends_at LIMIT 1) IS NOT NULL,
    (SELECT task_id FROM annotation_assignment AS it
        WHERE member_id = %(member)s AND state = 'expired' AND EXISTS (
            SELECT 1 FROM annotation_seat WHERE task_id = it.task_id AND state <> 'taken')
        ORDER BY claimed_at DESC LIMIT 1),
    (SELECT task_id FROM {SEATS} AND state = 'reopened' ORDER BY position LIMIT 1),
    (SELECT position FROM {NEXT_SEAT}),
    (SELECT task_id FROM {NEXT_SEAT})"""
WORK_OR_WAIT = f"""{WORK},
    (SELECT last_seat_position FROM annotation_campaign WHERE id = %(campaign)s),
    (SELECT lease_ends_at FROM annotation_assignment AS it
        JOIN annotation_member AS holder ON holder.id = it.member_id
        WHERE campaign_id = %(campaign)s AND state = 'leased' AND gold_use = ''
        AND {IS_OPEN_TO_THEM} ORDER BY lease_ends_at LIMIT 1)"""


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
    work = _read(WORK, member)
    return work if work.has_work or work.held_assignment else _read(WORK_OR_WAIT, member)


def _read(query: str, member: Member) -> AvailableWork:
    ids = {"member": member.pk, "campaign": member.campaign_id, "cursor": member.cursor}
    return AvailableWork(*sql.first(query, now=timezone.now(), **ids))
