"""Whether the people who may still work are enough to finish a campaign."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotation.models import Assignment, Campaign, Member, Participant, Seat
from annotation.prolific.places import places_left

# A submission on Prolific times out within hours, so nobody comes back after this long.
PARTICIPANT_GONE_AFTER = timedelta(days=1)


@dataclass(frozen=True)
class Staffing:
    warning: str = ""
    # Whether it cannot finish, as opposed to waiting for people who have not begun.
    is_stuck: bool = False
    # The fewest further participants that would do, where Prolific can still send them.
    awaited_participants: int = 0


@dataclass
class _Annotator:
    has_begun: bool
    quota_left: float
    # The unfinished tasks that they answered or skipped, and so never get again.
    dealt_with: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class _Shortfall:
    tasks: int  # that lack enough different people
    answers: int  # that do not fit in the quotas
    people: int  # the fewest newcomers who could make up for both


def eligible() -> QuerySet[Member]:
    """The annotators who can be given another task."""
    recent = Assignment.objects.filter(
        member=OuterRef("pk"), claimed_at__gt=timezone.now() - PARTICIPANT_GONE_AFTER
    )
    is_around = Exists(recent) | Q(created_at__gt=timezone.now() - PARTICIPANT_GONE_AFTER)
    has_left = Exists(Participant.objects.filter(member=OuterRef("pk")).exclude(outcome=""))
    return Member.objects.filter(
        Q(origin="") | Q(is_around, ~has_left, origin=Member.Origin.PROLIFIC),
        Q(campaign__quota=None) | Q(answered_count__lt=F("campaign__quota")),
        role=Member.Role.ANNOTATOR,
        status=Member.Status.ACTIVE,
        hold="",
        person__is_active=True,
    )


def of_each(
    campaigns: Sequence[Campaign], missing: Mapping[int, Mapping[int, int]]
) -> list[Staffing]:
    """`missing` has, for each campaign, the number of answers that each unfinished task lacks."""
    running = [c for c in campaigns if missing[c.pk] and not c.is_over]
    annotators, places = _annotators(running), places_left(running)
    judged = {c: _judge(c, missing[c.pk], annotators[c.pk], places.get(c.pk)) for c in running}
    return [judged.get(campaign, Staffing()) for campaign in campaigns]


def _annotators(campaigns: Sequence[Campaign]) -> dict[int, list[_Annotator]]:
    members = eligible().filter(campaign__in=campaigns)
    rows = members.values_list(
        "pk",
        "campaign",
        F("campaign__quota") - F("answered_count"),
        Exists(Assignment.objects.filter(member=OuterRef("pk"))),
    )
    by_member, by_campaign = {}, defaultdict(list)
    for pk, campaign, quota_left, has_begun in rows:
        by_member[pk] = _Annotator(has_begun, math.inf if quota_left is None else quota_left)
        by_campaign[campaign].append(by_member[pk])
    free = Seat.objects.filter(campaign__in=campaigns, state__in=Seat.FREE).values("task")
    held = Assignment.objects.filter(lease_ends_at__isnull=False, gold_use="").values("task")
    work = Assignment.objects.filter(task__in=free.union(held))
    # Members and states are filtered in Python, so that the query uses the index on tasks.
    for member, task, state in work.values_list("member", "task", "state"):
        if member in by_member and state in (Assignment.State.SUBMITTED, Assignment.State.SKIPPED):
            by_member[member].dealt_with.append(task)
    return by_campaign


def _judge(
    campaign: Campaign, missing: Mapping[int, int], people: list[_Annotator], places: float | None
) -> Staffing:
    short = _shortfall(missing, people, campaign.quota)
    if short.people and short.people <= (places or 0):
        return Staffing(awaited_participants=short.people)
    if short.people:
        return Staffing(_too_few_remain(short, len(people), places), is_stuck=True)
    begun = [person for person in people if person.has_begun]
    if begun and not places and _shortfall(missing, begun, campaign.quota).people:
        return Staffing(
            f"Too few people are working to finish: only {len(begun)} of the {len(people)} "
            "annotators who may take tasks have begun. Remind the others, or invite more."
        )
    return Staffing()


def _shortfall(
    missing: Mapping[int, int], people: list[_Annotator], quota: int | None
) -> _Shortfall:
    """Both tests are necessary conditions, so a shortfall is never a false alarm."""
    dealt_with = [[task for task in person.dealt_with if task in missing] for person in people]
    used_up = Counter(task for tasks in dealt_with for task in tasks)
    lacking = [needed - len(people) + used_up.get(task, 0) for task, needed in missing.items()]
    capacity = sum(
        min(person.quota_left, len(missing) - len(tasks))
        for person, tasks in zip(people, dealt_with, strict=True)
    )
    answers = max(0, sum(missing.values()) - int(capacity))
    from_a_newcomer = min(quota or len(missing), len(missing))
    newcomers = max(*lacking, math.ceil(answers / from_a_newcomer))
    return _Shortfall(sum(count > 0 for count in lacking), answers, newcomers)


def _too_few_remain(short: _Shortfall, remaining: int, places: float | None) -> str:
    who = f"{remaining or 'no'} annotator{pluralize(remaining)}"
    invite = f"Invite at least {short.people:,} more"
    if places is not None:
        invite = f"Raise the cap on Prolific participants, to let at least {short.people:,} more in"
    if short.tasks:
        return (
            f"Too few people remain to finish {short.tasks:,} of the tasks. Each answer to a task "
            "must come from a different person who has not skipped it or met it as gold, and "
            f"{who} can still take tasks. {invite}."
        )
    return (
        f"Too few people remain to finish. What is left of the quota of {who} falls "
        f"{short.answers:,} answer{pluralize(short.answers)} short. {invite}, or raise the quota."
    )
