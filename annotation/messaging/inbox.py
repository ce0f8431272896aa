"""What one member is told: notices, and the answers to their own flags.

Whatever changes an inbox raises a counter on the member or on the campaign. Every annotator route
loads both rows anyway, so it can tell with no query whether an open page is behind.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.text import Truncator

from annotation import kinds, sql
from annotation.models import Assignment, Flag, Member, Notice, NoticeReceipt

LATEST_FLAGS = 200
QUOTE_LENGTH = 120
ANY_FLAG = """
    SELECT 1 FROM annotation_flag AS flag WHERE EXISTS (
        SELECT 1 FROM annotation_assignment WHERE id = flag.assignment_id AND member_id = %(member)s
    ) LIMIT 1"""


@dataclass(frozen=True)
class Message:
    key: str  # differs for each wording of an answer, so confirming one does not confirm the next
    type: Literal["notice", "answer"]
    text: str
    sent_at: datetime
    reason: str = ""  # of the flag that it answers


@dataclass(frozen=True)
class OwnFlag:
    assignment: int
    reason: str
    answer: str
    is_resolved: bool


@dataclass(frozen=True)
class Inbox:
    version: int
    unread: list[Message]
    flags: list[OwnFlag]
    has_notices: bool


def version_of(member: Member) -> int:
    return member.inbox_version + member.campaign.inbox_version


def of(member: Member) -> Inbox:
    """The version was loaded before the rest is read, so a change in between is sent again."""
    if not (member.campaign.inbox_version or sql.first(ANY_FLAG, member=member.pk)):
        return Inbox(version_of(member), [], [], False)  # as for every newcomer, and far quicker
    flags = [
        OwnFlag(one.assignment_id, one.reason, one.answer, one.is_resolved)
        for one in own_flags(member)[:LATEST_FLAGS]
    ]
    return Inbox(version_of(member), unread(member), flags, _standing_notices(member).exists())


def unread(member: Member) -> list[Message]:
    """The oldest first."""
    notices = map(_of_notice, _unread_notices(member))
    answers = map(_of_answer, own_flags(member).filter(is_unread=True))
    return sorted([*notices, *answers], key=lambda message: message.sent_at)


def unread_notices(member: Member) -> list[Message]:
    return list(map(_of_notice, _unread_notices(member)))


def read_notices(member: Member) -> QuerySet[Notice]:
    return _standing_notices(member).filter(receipts__member=member)


def own_flags(member: Member) -> QuerySet[Flag]:
    """The latest first."""
    # With a join, the database would go through all of the member's assignments.
    own = Assignment.objects.filter(pk=OuterRef("assignment"), member=member)
    return Flag.objects.filter(Exists(own)).order_by("-pk")


def quote_of(assignment: Assignment) -> str:
    """Words by which someone knows their task again, and which they have been shown already."""
    campaign, task = assignment.member.campaign, assignment.task
    is_hidden = kinds.of(campaign).hides_source(campaign) and not assignment.revealed_at
    shown = (task.candidate_texts.get(pk, "") for pk in assignment.shown_order)
    return Truncator(next(shown, "") if is_hidden else task.source).chars(QUOTE_LENGTH)


def confirm(member: Member, keys: Collection[str]) -> None:
    """Record that they have read these. A key that is not of an unread message is ignored."""
    notices = [one for one in _unread_notices(member) if _of_notice(one).key in keys]
    receipts = [NoticeReceipt(notice=notice, member=member) for notice in notices]
    NoticeReceipt.objects.bulk_create(receipts, ignore_conflicts=True)
    flags = [one for one in own_flags(member).filter(is_unread=True) if _of_answer(one).key in keys]
    for flag in flags:
        Flag.objects.filter(pk=flag.pk, answered_at=flag.answered_at).update(is_unread=False)
    if notices or flags:
        mark_changed([member.pk])  # for their other tabs and devices


def mark_changed(member_ids: Sequence[int]) -> None:
    """It waits for the commit, since the engine locks a member before a task, never after."""

    def count() -> None:
        for pk in set(member_ids):
            Member.objects.filter(pk=pk).update(inbox_version=F("inbox_version") + 1)

    transaction.on_commit(count)


def _standing_notices(member: Member) -> QuerySet[Notice]:
    if not member.campaign.inbox_version:  # it never had one
        return Notice.objects.none()
    return Notice.objects.filter(campaign=member.campaign_id, withdrawn_at=None).order_by("pk")


def _unread_notices(member: Member) -> QuerySet[Notice]:
    receipt = NoticeReceipt.objects.filter(notice=OuterRef("pk"), member=member)
    return _standing_notices(member).filter(~Exists(receipt))


def _of_notice(notice: Notice) -> Message:
    return Message(f"notice-{notice.pk}", "notice", notice.text, notice.created_at)


def _of_answer(flag: Flag) -> Message:
    assert flag.answered_at
    key = f"answer-{flag.pk}-{flag.answered_at:%Y%m%d%H%M%S%f}"
    return Message(key, "answer", flag.answer, flag.answered_at, flag.reason)
