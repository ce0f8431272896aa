"""A campaign's documents, and how to get candidates for those that lack them."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from annotation import audit
from annotation.accounts import access
from annotation.errors import Conflict, NotAllowed
from annotation.kinds.translation import preparation
from annotation.models import Campaign, Member, Person
from annotation.setup import campaigns
from annotation.setup.model_choices import Generator
from corpora.errors import Refusal
from corpora.models import Document
from generation.models import CAUSE_OF_FAILURE, READY, UNDER_WAY, Run
from generation.overgeneration import runs


def takes_chats(campaign: Campaign) -> bool:
    return campaign.kind != "admissibility"


def of(campaign: Campaign) -> QuerySet[Document]:
    return campaign.corpus.documents.filter(is_chat=takes_chats(campaign)).order_by("pk")


def matching(campaign: Campaign, query: str) -> QuerySet[Document]:
    everything = of(campaign)
    return (
        everything.filter(Q(external_id=query) | Q(source__icontains=query))
        if query
        else everything
    )


def with_standing(campaign: Campaign, some: Iterable[Document]) -> QuerySet[Any]:
    """Each with `has_task`, `is_queued`, and the `failure` of its newest candidates."""
    sets = campaign.candidate_sets.filter(document=OuterRef("pk"))
    return (
        of(campaign)
        .filter(pk__in=[document.pk for document in some])
        .annotate(
            has_task=Exists(campaign.tasks.filter(document=OuterRef("pk"))),
            is_queued=Exists(sets.filter(UNDER_WAY)),
            failure=Subquery(sets.order_by("-pk").values(cause=CAUSE_OF_FAILURE)[:1]),
        )
    )


def runs_of(campaign: Campaign) -> QuerySet[Run]:
    if campaign.kind != "admissibility":
        return Run.objects.none()
    generated = campaign.corpus.runs.exclude(model="").order_by("-pk")
    return generated.filter(pk=campaign.run_id) if campaign.run_id else generated


def generating_run(campaign: Campaign) -> Run | None:
    """The run whose settings are the campaign's own, unless its candidates all came in files."""
    generated = campaign.corpus.runs.exclude(model="").order_by("chosen_at", "pk")
    return (generated.filter(pk=campaign.run_id) if campaign.run_id else generated).last()


def retry_obstacle(run: Run) -> str:
    """Why the rest of a run cannot be queued again, if it cannot."""
    fed = list(run.corpus.campaigns.filter(kind="admissibility"))
    waiting = [campaign for campaign in fed if campaign.state != Campaign.State.ARCHIVED]
    if fed and not waiting:
        return "its campaign is archived"
    current = [generating_run(campaign) for campaign in waiting]
    if current and run not in current:
        return f"run {current[0].pk} has replaced it" if current[0] else "no campaign uses it"
    return ""


@transaction.atomic
def retry(run: Run) -> None:
    run.corpus.lock()
    if cause := retry_obstacle(run):
        raise Conflict(f"run {run.pk} cannot be retried, since {cause}")
    runs.retry(run)


def lacking_candidates(campaign: Campaign) -> QuerySet[Document]:
    usable = campaign.candidate_sets.filter(READY | UNDER_WAY, document=OuterRef("pk"))
    has_task = Exists(campaign.tasks.filter(document=OuterRef("pk")))
    return campaign.corpus.documents.filter(~has_task, ~Exists(usable), is_chat=False)


def may_choose_generator(campaign: Campaign) -> bool:
    """One that has made tasks stays, so that all of a campaign's candidates are comparable."""
    run = generating_run(campaign)
    return not (run and run.sets.filter(READY | UNDER_WAY).exists())


def obstacle(campaign: Campaign, person: Person, *, even_if_over: bool = False) -> str:
    """Why the person cannot add to the campaign's documents, if they cannot."""
    if campaign.is_over and not even_if_over:
        return f"the campaign is {campaign.state}, and gains no tasks"
    if campaign.state == Campaign.State.ARCHIVED:
        return "the campaign is archived"
    # Only the command line can put two campaigns over one corpus.
    led = access.memberships(person).filter(role=Member.Role.LEAD).values("campaign")
    if campaign.corpus.campaigns.exclude(pk__in=led).exists():
        return "these documents also feed a campaign that you do not lead"
    return ""


def lock_for(campaign: Campaign, person: Person) -> None:
    campaign.corpus.lock()
    campaign.refresh_from_db()
    if cause := obstacle(campaign, person):
        raise NotAllowed(cause)


@transaction.atomic
def generate(campaign: Campaign, generator: Generator | None, *, by: Person) -> int:
    """Queue the sentences that lack candidates, by default with the campaign's own settings."""
    lock_for(campaign, by)
    run = generating_run(campaign)
    if generator and may_choose_generator(campaign):
        run = runs.with_settings(campaign.corpus, **vars(generator))
        if campaign.run_id:
            campaign.run = run
            campaign.save(update_fields=["run"])
    if run is None:
        raise Refusal("choose a generator")
    if queued := runs.extend(run, lacking_candidates(campaign)) + runs.retry(run):
        detail = f"{queued:,} sources in run {run.pk}"
        audit.record("Started generation", by=by, campaign=campaign, detail=detail)
    campaigns.catch_up(campaign)  # another campaign may have used these settings before
    return queued


def retry_preparation(campaign: Campaign) -> None:
    if campaign.state == Campaign.State.ARCHIVED:
        raise Conflict("the campaign is archived, and gains no tasks")
    preparation.request(campaign)


def cancel_preparation(campaign: Campaign) -> None:
    preparation.JOB.cancel(campaign.pk)
