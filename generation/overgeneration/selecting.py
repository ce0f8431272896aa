"""Queue the selectors for candidate sets. Only leads see their picks."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from corpora import batches
from corpora.errors import Refusal
from generation.ml.selectors.files import Selector
from generation.models import READY, CandidateSet, Job, Run, Selection
from generation.progress import Progress
from generation.queue import jobs

# It shares generation's queue and waits behind it, so that annotators never wait for selection.
JOB = jobs.JobType("generation.select", queue="gpu")
WAITING = Q(selection_asked_at__isnull=False)


def ask(sets: QuerySet[CandidateSet]) -> None:
    """Queue the selectors for the sets that are ready. The caller holds the corpus's lock."""
    if not settings.RUN_SELECTORS:
        return
    ready = sets.filter(READY, run__isnull=False)
    ready.update(selection_asked_at=timezone.now())
    for run_id in ready.values_list("run", flat=True).distinct():
        JOB.request(run_id)


@transaction.atomic
def configure(
    run: Run, *, selector: Selector | None = None, predicted_lengths: Sequence[int] | None = None
) -> None:
    """Give the run its own quality selector, or a predicted length for each of its sources."""
    run.corpus.lock()
    is_new_selector = selector and selector != run.own_selector
    if selector and is_new_selector:
        run.selector, run.selector_weights = selector.name, selector.weights
        run.save(update_fields=["selector", "selector_weights"])
        Selection.objects.filter(candidate_set__run=run, by=Selection.By.OWN).delete()
    if predicted_lengths is not None:
        sets = list(run.sets.order_by("document").values_list("pk", flat=True))
        if len(sets) != len(predicted_lengths):
            raise Refusal(
                f"there are {len(predicted_lengths):,} predicted lengths for {len(sets):,} sources"
            )
        lengths = zip(sets, predicted_lengths, strict=True)
        batches.update(CandidateSet, ["predicted_length"], lengths)
    if is_new_selector or predicted_lengths is not None:
        ask(run.sets.all())


def unselected(sets: QuerySet[CandidateSet]) -> QuerySet[CandidateSet]:
    picked = Selection.objects.filter(by=Selection.By.QUALITY).values("candidate_set")
    return sets.filter(READY, WAITING | ~Q(pk__in=picked), run__isnull=False)


def progress(sets: QuerySet[CandidateSet]) -> Progress:
    """How many of the ready sets have the selectors' picks."""
    by_run = dict(unselected(sets).values_list("run").annotate(Count("pk")).order_by())
    own = Job.objects.filter(task=JOB.name, subject__in=by_run).order_by("pk")
    is_active, last = own.filter(state__in=Job.ACTIVE).exists(), own.last()
    total = sets.filter(READY, run__isnull=False).count()
    error = last.error if last and not is_active else ""
    done = total - sum(by_run.values())
    return Progress(done, total, "sets have the selectors' picks", is_active, error=error)


def catch_up(sets: QuerySet[CandidateSet]) -> None:
    """Queue the sets that still lack picks, such as after a failure."""
    if not settings.RUN_SELECTORS:
        raise Refusal("the selectors are switched off by PANCH_RUN_SELECTORS")
    for run in Run.objects.filter(pk__in=unselected(sets).values("run")):
        with transaction.atomic():
            run.corpus.lock()
            ask(unselected(sets).filter(run=run))
