"""What waits for a lead's decision: flags, people on hold, skips and disputes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db.models import Count

from annotation.messaging import flags
from annotation.models import Campaign, Member
from annotation.monitoring import progress
from annotation.monitoring.attention.lines import Line, Topic, counted, path_to
from annotation.quality import dispute_counts

PAUSES = (Member.Hold.FAILED_CHECKS, Member.Hold.BY_LEAD)


def open_flags(campaigns: Sequence[Campaign]) -> Iterator[Line]:
    still_open = flags.within(campaigns).filter(flags.OPEN)
    counts = dict(still_open.values_list("assignment__member__campaign").annotate(Count("pk")))
    for campaign in campaigns:
        if count := counts.get(campaign.pk):
            text = f"{counted(count, 'flag is', 'flags are')} open."
            path = path_to("flags", campaign)
            yield Line(Topic.FLAGS, campaign, text, "Answer or resolve", path, count)


def on_hold(campaigns: Sequence[Campaign]) -> Iterator[Line]:
    running = [campaign for campaign in campaigns if not campaign.is_over]
    paused = Member.objects.filter(
        campaign__in=running,
        role=Member.Role.ANNOTATOR,
        status=Member.Status.ACTIVE,
        hold__in=PAUSES,
    )
    counts = Counter(paused.values_list("campaign", flat=True))
    for campaign in running:
        if count := counts[campaign.pk]:
            who = counted(count, "person is", "people are")
            text = f"{who} on hold, with no new tasks until a lead lifts it."
            path = path_to("annotators", campaign)
            yield Line(Topic.ON_HOLD, campaign, text, "Go to Annotators", path, count)


def to_adjudicate(campaigns: Sequence[Campaign]) -> Iterator[Line]:
    if not (judged := [campaign for campaign in campaigns if campaign.stored_questions]):
        return
    skipped = progress.unadjudicated_skips(judged).values_list("member__campaign")
    skips = dict(skipped.annotate(Count("task", distinct=True)))
    disputes = dispute_counts.of_each(judged)
    for campaign in judged:
        if count := skips.get(campaign.pk):
            text = f"{counted(count, 'skipped task is', 'skipped tasks are')} not adjudicated."
            path = path_to("disputes", campaign)
            yield Line(Topic.SKIPS, campaign, text, "See why", path, count)
        if found := disputes.get(campaign.pk):
            text = (
                f"{counted(found.count, 'disputed task is', 'disputed tasks are')} not adjudicated"
            )
            text += "." if found.is_exact else ", of those counted so far."
            path = path_to("disputes", campaign)
            yield Line(Topic.DISPUTES, campaign, text, "Adjudicate", path, found.count)
