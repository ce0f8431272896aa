"""The state of the whole site, and what in it needs an admin."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.template.defaultfilters import pluralize

from annotation import audit
from annotation.engine.leases import end_lease_of
from annotation.models import Assignment, Campaign, Member, Person
from annotation.monitoring import progress, work
from corpora.errors import Refusal
from generation.models import Heartbeat, Job
from generation.queue import broker, failures, heartbeats

STATE_ORDER = ["open", "paused", "draft", "closed", "archived"]


@dataclass(frozen=True)
class CampaignRow:
    progress: progress.Progress
    leads: list[Person]
    last_answer: datetime | None

    @property
    def campaign(self) -> Campaign:
        return self.progress.campaign

    @property
    def is_short_of_people(self) -> bool:
        return self.campaign.state == Campaign.State.OPEN and self.progress.staffing.is_stuck


@dataclass(frozen=True)
class Status:
    campaigns: list[CampaignRow]
    workers: list[Heartbeat]
    sweeper: Heartbeat | None
    is_broker_reachable: bool
    queues: list[work.Queue]
    running: list[tuple[Job, str]]
    failed: list[work.Failure]

    @property
    def troubles(self) -> list[tuple[str, str]]:
        """Each problem, with the id of the page section that gives its details."""
        found = []
        if not self.is_broker_reachable:
            found.append(("The broker cannot be reached", "queues"))
        failed = sum(len(failure.jobs) for failure in self.failed)
        found += _of_workers(self.queues, self.sweeper, failed)
        if count := sum(row.is_short_of_people for row in self.campaigns):
            which = pluralize(count, "campaign is,campaigns are")
            found.append((f"{count:,} {which} short of people", "campaigns"))
        return found


def troubles_in_brief() -> list[tuple[str, str]]:
    """Those of `Status.troubles` that need no call to the broker and no reading of tasks."""
    workers, sweeper = _heartbeats()
    return _of_workers(work.queues(workers), sweeper, failures.outstanding().count())


def status() -> Status:
    workers, sweeper = _heartbeats()
    return Status(
        campaigns=_campaign_rows(),
        workers=workers,
        sweeper=sweeper,
        is_broker_reachable=broker.is_reachable(),
        queues=work.queues(workers),
        running=work.running(),
        failed=work.failed(),
    )


@transaction.atomic
def join_as_lead(campaign: Campaign, admin: Person) -> Member:
    """Admins must join a campaign to see its pages, and the campaign's log records it."""
    member, is_new = Member.objects.select_for_update(no_key=True).get_or_create(
        campaign=campaign, person=admin, defaults={"role": Member.Role.LEAD}
    )
    if member.status != Member.Status.ACTIVE and member.assignments.exists():
        raise Refusal(
            "you were removed from this campaign, and coming back would change how your answers "
            "count; one of its leads can restore you"
        )
    if is_new or not member.is_lead or member.status != Member.Status.ACTIVE:
        member.role, member.status = Member.Role.LEAD, Member.Status.ACTIVE
        member.save(update_fields=["role", "status"])
        end_lease_of(member)
        audit.record("Joined as lead", by=admin, campaign=campaign, detail="As a site admin")
    return member


def _heartbeats() -> tuple[list[Heartbeat], Heartbeat | None]:
    """The workers', and the sweeper's."""
    beats = list(heartbeats.known())
    workers = [beat for beat in beats if beat.role == Heartbeat.Role.WORKER]
    return workers, next((beat for beat in beats if beat.role == Heartbeat.Role.SWEEPER), None)


def _of_workers(
    queues: list[work.Queue], sweeper: Heartbeat | None, failed: int
) -> list[tuple[str, str]]:
    found = []
    unserved = [queue for queue in queues if queue.is_unserved]
    if not any(queue.workers for queue in queues):
        found.append(("No worker is running", "workers"))
    else:
        found += [(f"The queue “{queue.name}” has no worker", "workers") for queue in unserved]
    if sweeper is None or sweeper.is_lost:
        found.append(("The sweeper is silent", "workers"))
    if failed:
        found.append((f"{failed:,} {pluralize(failed, 'job has,jobs have')} failed", "failed"))
    return found


def _campaign_rows() -> list[CampaignRow]:
    # This costs one index lookup for each member, however many answers there are.
    answered = Assignment.objects.filter(member=OuterRef("pk"), state=Assignment.State.SUBMITTED)
    latest = Subquery(answered.order_by("-submitted_at").values("submitted_at")[:1])
    last_answer: dict[int, datetime] = {}
    annotators = Member.objects.exclude(origin=Member.Origin.IMPORTED)
    for campaign, moment in annotators.values_list("campaign", latest):
        if moment:
            last_answer[campaign] = max(moment, last_answer.get(campaign, moment))
    leads = defaultdict(list)
    active = Member.objects.filter(role=Member.Role.LEAD, status=Member.Status.ACTIVE)
    for lead in active.select_related("person").order_by("pk"):
        leads[lead.campaign_id].append(lead.person)
    campaigns = Campaign.objects.defer("consent_text").order_by("-pk")
    in_order = sorted(campaigns, key=lambda campaign: STATE_ORDER.index(campaign.state))
    return [
        CampaignRow(each, leads[each.campaign.pk], last_answer.get(each.campaign.pk))
        for each in progress.of_each(in_order)
    ]
