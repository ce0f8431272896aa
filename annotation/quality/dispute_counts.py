"""How many disputes are open, without reading every vote.

`Task.awaits_ruling` is a cache that is kept up outside the annotator's cycle. The engine clears
`Assignment.is_tallied` in the statements that it runs anyway, and only those tasks are read again.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from annotation.models import Adjudication, Assignment, Campaign, Member, Task
from annotation.quality import disputes

# A page does no more than this itself. The sweeper does the rest, such as after a large import.
ANSWERS_IN_A_REQUEST, CAMPAIGNS_IN_A_REQUEST = 500, 3
ANSWERS_IN_A_SWEEP = 1000


@dataclass(frozen=True)
class Disputed:
    count: int
    is_exact: bool  # false while some answers are not tallied yet


def of_each(campaigns: Sequence[Campaign]) -> dict[int, Disputed]:
    """By campaign id, for those that have any."""
    if behind := _behind(campaigns):
        for campaign in behind[:CAMPAIGNS_IN_A_REQUEST]:
            own = _untallied().filter(member__campaign=campaign)
            _tally(campaign, set(own.values_list("task", flat=True)[:ANSWERS_IN_A_REQUEST]))
        behind = _behind(behind)
    waiting = Task.objects.filter(campaign=OuterRef("pk"), gold_use="", awaits_ruling=True)
    count = Subquery(waiting.values("campaign").annotate(count=Count("*")).values("count"))
    rows = Campaign.objects.filter(pk__in=[one.pk for one in campaigns]).values_list("pk", count)
    inexact = {one.pk for one in behind}
    return {pk: Disputed(number, pk not in inexact) for pk, number in rows if number}


def catch_up() -> None:
    """The sweeper's chore."""
    tasks = defaultdict(set)
    some = _untallied().values_list("task", flat=True)[:ANSWERS_IN_A_SWEEP]
    for campaign_id, task in Task.objects.filter(pk__in=list(some)).values_list("campaign", "pk"):
        tasks[campaign_id].add(task)
    for campaign in Campaign.objects.filter(pk__in=list(tasks)):
        _tally(campaign, tasks[campaign.pk])


def _untallied() -> QuerySet[Assignment]:
    return Assignment.objects.filter(is_tallied=False, state=Assignment.State.SUBMITTED)


def _behind(campaigns: Sequence[Campaign]) -> list[Campaign]:
    has_some = Exists(_untallied().filter(member=OuterRef("pk")))
    members = Member.objects.filter(has_some, campaign__in=campaigns)
    found = set(members.values_list("campaign", flat=True))
    return [campaign for campaign in campaigns if campaign.pk in found]


@transaction.atomic
def _tally(campaign: Campaign, ids: set[int]) -> None:
    # A task that someone else has locked is left for the next time, so this never waits.
    free = Task.objects.filter(pk__in=ids).select_for_update(no_key=True, skip_locked=True)
    locked = list(free.values_list("pk", flat=True))
    answers = Assignment.objects.filter(task__in=locked)
    campaign.refresh_from_db(fields=["overlap", "stored_questions"])  # they change under that lock
    if campaign.criteria:
        found = disputes.disagreements(campaign, pk__in=list(answers.values_list("pk", flat=True)))
        ruled = Adjudication.objects.filter(task__in=locked).values_list("task", flat=True)
        disputed = {task for task, _ in found} - set(ruled)
        Task.objects.filter(pk__in=disputed).update(awaits_ruling=True)
        Task.objects.filter(pk__in=set(locked) - disputed).update(awaits_ruling=False)
    answers.update(is_tallied=True)
