"""Generate candidates for a campaign's sentences, and retry a run that stopped."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation import audit, kinds
from annotation.errors import Conflict
from annotation.models import Campaign, Person
from annotation.setup import documents
from annotation.setup.model_choices import Generator
from corpora.errors import Refusal
from corpora.models import Document
from generation.models import READY, UNDER_WAY, Run
from generation.overgeneration import runs
from generation.queue import trainings


def runs_of(campaign: Campaign) -> QuerySet[Run]:
    if not kinds.of(campaign).uses_generator:
        return Run.objects.none()
    generated = campaign.corpus.runs.exclude(model="").order_by("-pk")
    return generated.filter(pk=campaign.run_id) if campaign.run_id else generated


def generating_run(campaign: Campaign) -> Run | None:
    """The run whose settings are the campaign's own, unless its candidates all came in files."""
    generated = campaign.corpus.runs.exclude(model="").order_by("chosen_at", "pk")
    return (generated.filter(pk=campaign.run_id) if campaign.run_id else generated).last()


def retry_obstacle(run: Run) -> str:
    """Why the rest of a run cannot be queued again, if it cannot."""
    fed = list(run.corpus.campaigns.filter(kind__in=kinds.using_generator()))
    waiting = [campaign for campaign in fed if campaign.state != Campaign.State.ARCHIVED]
    if fed and not waiting:
        return "its campaign is archived"
    if trainings.is_deleted(run.model):
        return "its generator has been deleted"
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


def log_start(campaigns: Iterable[Campaign], run: Run, queued: int, *, by: Person | None) -> None:
    detail = f"{queued:,} sources in run {run.pk}"
    for campaign in campaigns:
        audit.record("Started generation", by=by, campaign=campaign, detail=detail)


def lacking_candidates(campaign: Campaign) -> QuerySet[Document]:
    usable = campaign.candidate_sets.filter(READY | UNDER_WAY, document=OuterRef("pk"))
    has_task = Exists(campaign.tasks.filter(document=OuterRef("pk")))
    return campaign.corpus.documents.filter(~has_task, ~Exists(usable), is_chat=False)


def awaits_generator(campaign: Campaign) -> bool:
    """Whether it has sentences only, so that no worker makes tasks until a lead asks for it."""
    return kinds.of(campaign).uses_generator and not campaign.candidate_sets.exists()


def may_choose_generator(campaign: Campaign) -> bool:
    """A generator that has made tasks cannot change, so that all candidates are comparable."""
    run = generating_run(campaign)
    return not (run and run.sets.filter(READY | UNDER_WAY).exists())


@transaction.atomic
def generate(campaign: Campaign, generator: Generator | None, *, by: Person) -> int:
    """Queue the sentences that lack candidates, by default with the campaign's own settings."""
    documents.lock_for(campaign, by)
    run = generating_run(campaign)
    if generator and may_choose_generator(campaign):
        run = runs.with_settings(campaign.corpus, **vars(generator))
        if campaign.run_id:
            campaign.run = run
            campaign.save(update_fields=["run"])
    if run is None:
        raise Refusal("choose a generator")
    if trainings.is_deleted(run.model):
        raise Conflict("this campaign’s generator has been deleted")
    if queued := runs.extend(run, lacking_candidates(campaign)) + runs.retry(run):
        log_start([campaign], run, queued, by=by)
    kinds.of(campaign).add_tasks(campaign)  # another campaign may have used these settings before
    return queued
