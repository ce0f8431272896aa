"""Gather a person's lines from everything that can wait, the most urgent first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.urls import reverse

from annotation import kinds
from annotation.models import Campaign, Member, Person
from annotation.monitoring import site
from annotation.monitoring.attention import decisions, failed_jobs, finishing, unread
from annotation.monitoring.attention.lines import ORDER, Line, Topic, path_to
from annotation.monitoring.progress import Progress


def for_person(person: Person, memberships: Sequence[Member]) -> list[Line]:
    troubles = site.troubles_in_brief() if person.is_admin else []
    of_site = [
        Line(Topic.SITE, None, f"{text}.", "See the site’s status", f"{reverse('site')}#{section}")
        for text, section in troubles
    ]
    return _in_order([*of_site, *_in_campaigns(memberships)])


def in_campaign(member: Member, progress: Progress | None = None) -> list[Line]:
    """`progress` adds any shortage of people.

    That takes reading every unfinished task, which is why the home page does without it.
    """
    campaign, lines = member.campaign, _in_campaigns([member])
    if progress and campaign.state != Campaign.State.UNLAUNCHED:
        people = path_to("people", campaign)
        lines += [
            Line(Topic.STAFFING, campaign, w, "Go to People", people) for w in progress.warnings
        ]
    return _in_order(lines)


def below_notices(lines: Iterable[Line]) -> list[Line]:
    """For a page that shows unread notices in full."""
    return [line for line in lines if line.topic != Topic.NOTICES]


def _in_campaigns(memberships: Sequence[Member]) -> list[Line]:
    members = [one for one in memberships if one.campaign.state != Campaign.State.ARCHIVED]
    leads = [one for one in members if one.is_lead]
    led = [one.campaign for one in leads]
    reviewed = [
        one.campaign
        for one in members
        if one.role == Member.Role.REVIEWER and kinds.of(one.campaign).has_review
    ]
    by_kind = defaultdict(list)
    for member in members:
        by_kind[kinds.of(member.campaign)].append(member)
    lines = [
        *unread.lines(members),
        *(line for kind, own in by_kind.items() for line in kind.attention(own)),
        *decisions.open_flags(led + reviewed),
        *decisions.on_hold(led),
        *decisions.to_adjudicate(led),
        *failed_jobs.lines(leads),
    ]
    return [*lines, *finishing.lines(led, lines)]


def _in_order(lines: Iterable[Line]) -> list[Line]:
    return sorted(
        lines,
        key=lambda line: (ORDER.index(line.topic), -(line.campaign.pk if line.campaign else 0)),
    )
