"""Create campaigns, and give them tasks as candidates become ready."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction

from annotation import engine, kinds
from annotation.models import Campaign, Task
from corpora.errors import Refusal
from corpora.models import Corpus
from corpora.slugs import checked_slug
from generation.models import CandidateSet, Run

MAX_LEASE_MINUTES = 7 * 24 * 60


@transaction.atomic
def create(
    slug: str,
    *,
    kind: str,
    corpus: Corpus,
    overlap: int | None = None,
    lease_minutes: int | None = None,
    run: Run | None = None,
    is_simulated: bool = False,
) -> Campaign:
    rules = kinds.KINDS[kind]
    overlap = rules.default_overlap if overlap is None else overlap
    lease_minutes = rules.default_lease_minutes if lease_minutes is None else lease_minutes
    _check_range("overlap", overlap, rules.max_overlap)
    _check_range("lease in minutes", lease_minutes, MAX_LEASE_MINUTES)
    if run and run.corpus_id != corpus.pk:
        raise Refusal(f"run {run.pk} belongs to the corpus {run.corpus.slug!r}")
    # Under the lock, each candidate set is either seen here or announced to the new campaign.
    corpus.lock()
    try:
        campaign = Campaign.objects.create(
            slug=checked_slug(slug),
            kind=kind,
            corpus=corpus,
            run=run,
            overlap=overlap,
            lease_minutes=lease_minutes,
            is_simulated=is_simulated,
        )
    except IntegrityError as error:
        raise Refusal(f"there is already a campaign {slug!r}") from error
    engine.add_tasks(campaign, rules.open(campaign))
    campaign.refresh_from_db()
    return campaign


def set_overlap(campaign: Campaign, overlap: int) -> None:
    _check_range("overlap", overlap, kinds.of(campaign).max_overlap)
    engine.expire_leases()
    engine.reseat(campaign, overlap=overlap)


def add_ready_sets(corpus: Corpus, sets: Sequence[CandidateSet], **_: object) -> None:
    """Receives `sets_ready`. A document that has a task keeps it, so judged text never changes."""
    for campaign in corpus.campaigns.filter(kind="admissibility"):
        offered = {s.document_id: s for s in sets if campaign.run_id in (None, s.run_id)}
        if not offered:
            continue
        nearby = campaign.tasks.filter(document__gte=min(offered), document__lte=max(offered))
        covered = set(nearby.values_list("document", flat=True))
        tasks = [
            Task(campaign=campaign, document_id=document_id, candidate_set=candidate_set)
            for document_id, candidate_set in offered.items()
            if document_id not in covered
        ]
        engine.add_tasks(campaign, tasks)


def _check_range(name: str, value: int, highest: int) -> None:
    if not 1 <= value <= highest:
        raise Refusal(f"the {name} must be from 1 to {highest:,}, not {value}")
