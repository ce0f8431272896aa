"""Post a notice to everyone in a campaign, see who has read it, and take it back."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.messaging import texts
from annotation.models import Campaign, Member, Notice, NoticeReceipt
from corpora.errors import Refusal


@dataclass(frozen=True)
class Reader:
    member: Member
    seen_at: datetime


@dataclass(frozen=True)
class Readership:
    """Of the present members who can sign in, less the notice's author."""

    notice: Notice
    seen_by: list[Reader]
    not_seen_by: list[Member]


def of(campaign: Campaign) -> QuerySet[Notice]:
    return campaign.notices.select_related("author__person").order_by("-pk")


@transaction.atomic
def post(text: str, *, by: Member) -> tuple[Notice, bool]:
    """Also says whether it is new. One that stands already is not posted twice."""
    if not (text := texts.checked(text, "notice")):
        raise Refusal("a notice needs some text")
    _mark_changed(by.campaign)  # first, since its lock makes a second post of this text wait
    if standing := by.campaign.notices.filter(text=text, withdrawn_at=None).first():
        return standing, False
    notice = by.campaign.notices.create(author=by, text=text)
    notice.receipts.create(member=by)
    detail = f"Notice {notice.pk}."
    audit.record("Posted a notice", by=by.person, campaign=by.campaign, detail=detail)
    return notice, True


@transaction.atomic
def withdraw(notice: Notice, *, by: Member) -> None:
    _mark_changed(by.campaign)
    if Notice.objects.filter(pk=notice.pk, withdrawn_at=None).update(withdrawn_at=timezone.now()):
        detail = f"Notice {notice.pk}."
        audit.record("Took back a notice", by=by.person, campaign=by.campaign, detail=detail)


def readerships(campaign: Campaign, notices: list[Notice]) -> list[Readership]:
    present = campaign.members.filter(status=Member.Status.ACTIVE, person__is_active=True)
    members = list(present.select_related("person").order_by("pk"))
    receipts = NoticeReceipt.objects.filter(notice__in=notices)
    seen = {(n, m): at for n, m, at in receipts.values_list("notice", "member", "created_at")}

    def readership(notice: Notice) -> Readership:
        times = [(m, seen.get((notice.pk, m.pk))) for m in members if m.pk != notice.author_id]
        readers = [Reader(member, at) for member, at in times if at]
        return Readership(notice, readers, [member for member, at in times if not at])

    return list(map(readership, notices))


def _mark_changed(campaign: Campaign) -> None:
    Campaign.objects.filter(pk=campaign.pk).update(inbox_version=F("inbox_version") + 1)
