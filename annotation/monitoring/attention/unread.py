"""Notices and answers that someone has not read."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef

from annotation.models import Assignment, Flag, Member, Notice, NoticeReceipt
from annotation.monitoring.attention.lines import Line, Topic, counted, path_to


def lines(members: Sequence[Member]) -> Iterator[Line]:
    """The members are all one person."""
    receipt = NoticeReceipt.objects.filter(notice=OuterRef("pk"), member__in=members)
    posted = Notice.objects.filter(campaign__in=[one.campaign_id for one in members])
    unseen = posted.filter(~Exists(receipt), withdrawn_at=None)
    notices = Counter(unseen.values_list("campaign", flat=True))
    is_own = Exists(Assignment.objects.filter(pk=OuterRef("assignment"), member__in=members))
    answered = Flag.objects.filter(is_own, is_unread=True)
    answers = Counter(answered.values_list("assignment__member", flat=True))
    for member in members:
        campaign = member.campaign
        if count := notices[campaign.pk]:
            text = f"You have {counted(count, 'unread notice', 'unread notices')}."
            yield Line(Topic.NOTICES, campaign, text, "Read", path_to("inbox", campaign), count)
        if count := answers[member.pk]:
            text = f"{counted(count, 'flag of yours has', 'flags of yours have')} been answered."
            yield Line(Topic.ANSWERS, campaign, text, "Read", path_to("inbox", campaign), count)
