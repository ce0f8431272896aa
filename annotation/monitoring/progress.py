"""How far campaigns have come, and what would keep them from finishing. Gold is left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum

from annotation.messaging import flags
from annotation.models import Adjudication, Assignment, Campaign, Member, Seat, Task
from annotation.monitoring import staffing

State = Assignment.State


@dataclass(frozen=True)
class Progress:
    campaign: Campaign
    tasks: int
    finished_tasks: int
    answers: int
    seats: int
    staffing: staffing.Staffing

    @property
    def missing_answers(self) -> int:
        return self.seats - self.answers

    @property
    def warnings(self) -> list[str]:
        return [self.staffing.warning] if self.staffing.warning else []

    @cached_property
    def uncounted_answers(self) -> int:
        return study_answers(self.campaign).filter(seat=None).count()


def progress(campaign: Campaign) -> Progress:
    return of_each([campaign])[0]


def of_each(campaigns: Sequence[Campaign]) -> list[Progress]:
    """The number of queries does not grow with the campaigns, and none reads finished work."""
    sizes = Task.objects.filter(campaign__in=campaigns, gold_use="").values_list("campaign")
    totals = {pk: rest for pk, *rest in sizes.annotate(Count("pk"), Sum("extra_seats"))}
    missing = _missing(campaigns)
    made = []
    for campaign, staff in zip(campaigns, staffing.of_each(campaigns, missing), strict=True):
        tasks, extra_seats = totals.get(campaign.pk, (0, 0))
        seats, unfinished = tasks * campaign.overlap + extra_seats, missing[campaign.pk]
        answers = seats - sum(unfinished.values())
        made.append(Progress(campaign, tasks, tasks - len(unfinished), answers, seats, staff))
    return made


def study_answers(campaign: Campaign) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        member__campaign=campaign, state=State.SUBMITTED, gold_use="", task__gold_use=""
    )


def open_reports(campaign: Campaign) -> int:
    """How many tasks have an open flag, or were skipped and not adjudicated."""
    flagged = flags.within([campaign]).filter(flags.OPEN, assignment__task__gold_use="")
    skipped = unadjudicated_skips([campaign]).values_list("task", flat=True)
    return len({*flagged.values_list("assignment__task", flat=True), *skipped})


def unadjudicated_skips(campaigns: Sequence[Campaign]) -> QuerySet[Assignment]:
    members = Member.objects.filter(campaign__in=campaigns)
    is_settled = Exists(Adjudication.objects.filter(task=OuterRef("task")))
    is_gold = Exists(Task.objects.filter(pk=OuterRef("task")).exclude(gold_use=""))
    return Assignment.objects.filter(~is_settled, ~is_gold, member__in=members, state=State.SKIPPED)


def _missing(campaigns: Sequence[Campaign]) -> dict[int, dict[int, int]]:
    """How many answers each unfinished task lacks, by campaign."""
    free = Seat.objects.filter(campaign__in=campaigns, state__in=Seat.FREE)
    leases = Assignment.objects.filter(lease_ends_at__isnull=False)
    held = Seat.objects.filter(assignment__in=leases)
    staged = Seat.objects.filter(assignment__in=Assignment.staged(campaigns))
    missing: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    # One statement, so that a seat which is taken meanwhile is counted once.
    every = (free, held, staged)
    first, *rest = (seats.values_list("campaign", "task").annotate(Count("pk")) for seats in every)
    for campaign, task, count in first.union(*rest, all=True):
        missing[campaign][task] += count
    for changing in (one for one in campaigns if one.coming_overlap):  # its seats are not all there
        answered = Count("seats", filter=Q(seats__assignment__state=State.SUBMITTED))
        tasks = changing.study_tasks.annotate(count=F("extra_seats") + changing.overlap - answered)
        missing[changing.pk] = dict(tasks.filter(count__gt=0).values_list("pk", "count"))
    return missing
