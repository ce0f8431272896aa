"""Jobs that were given up on and still leave work undone, and running them again."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from generation.models import CandidateSet, Job, Run
from generation.overgeneration import runs
from generation.queue import broker


def outstanding() -> QuerySet[Job]:
    """Failed jobs whose work has not since been queued again or done another way."""
    undone = runs.not_replaced(
        CandidateSet.objects.filter(job=OuterRef("pk"), state=CandidateSet.State.PENDING)
    )
    later = Job.objects.filter(
        task=OuterRef("task"), subject=OuterRef("subject"), pk__gt=OuterRef("pk")
    )
    is_undone = Q(Exists(undone)) | Q(~Exists(later), subject__isnull=False)
    return Job.objects.filter(is_undone, state=Job.State.FAILED)


@transaction.atomic
def retry(job: Job) -> int:
    """Queue the job again, with those of its run that failed alike; return how many."""
    again = _locked_alike(job)
    # A job may hold some sources that a later run has done. Those stay with a cancelled job.
    sets = CandidateSet.objects.filter(job__in=again, state=CandidateSet.State.PENDING)
    if (replaced := sets.exclude(pk__in=runs.not_replaced(sets))).exists():
        cancelled = Job.objects.create(task=job.task, queue=job.queue, state=Job.State.CANCELLED)
        replaced.update(job=cancelled)
    Job.objects.filter(pk__in=[each.pk for each in again]).update(
        state=Job.State.QUEUED,
        failures_in_a_row=0,
        error="",
        sent_at=timezone.now(),
        changed_at=Now(),
    )
    transaction.on_commit(lambda: broker.send(again))
    return len(again)


@transaction.atomic
def dismiss(job: Job) -> int:
    """Give up on the same jobs. Their sources count as cancelled, so a lead can still retry."""
    given_up = Job.objects.filter(pk__in=[each.pk for each in _locked_alike(job)])
    return given_up.update(state=Job.State.CANCELLED, changed_at=Now())


def _locked_alike(job: Job) -> list[Job]:
    alike = Q(pk=job.pk)
    if run := Run.objects.filter(sets__job=job).first():
        # As `runs.retry` does, so that a source is never in two live jobs.
        run.corpus.lock()
        alike = Q(pk__in=run.sets.values("job"), error=job.error)
    return list(outstanding().filter(alike).select_for_update(no_key=True).order_by("pk"))
