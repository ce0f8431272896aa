"""What a worker does with a run whose generator is behind an endpoint."""

from django.db.models import OuterRef, QuerySet, Subquery

from corpora.formats.candidates import CandidateRecord
from generation.endpoints import asking
from generation.endpoints.items import Done
from generation.models import CandidateSet, EndpointUse, Job, Run
from generation.overgeneration import candidates, endpoint_prompts, runs, selecting
from generation.queue import jobs

State = CandidateSet.State


def generate(job: Job) -> None:
    pending = job.sets.filter(state=State.PENDING)
    run = Run.objects.filter(pk__in=pending.values("run")).first()
    if not (run and (use := run.endpoint_use)):
        return

    def save(done: Done, seconds: float) -> None:
        run.corpus.lock()
        records = {
            item.key: [CandidateRecord(text, asked_words=words) for words, text in replies]
            for item, replies in done
        }
        ids = list(pending.filter(document__in=records).values_list("pk", flat=True))
        sets = run.sets.filter(pk__in=ids).order_by("pk")
        sets.update(state=State.READY, seconds=seconds / len(done))
        candidates.publish(run.corpus, [(one, records[one.document_id]) for one in sets])
        _select_at_end(run, pending)

    keys = list(pending.order_by("pk").values_list("document", flat=True))
    asking.work_through(job, use, keys, endpoint_prompts.items(use.prompt, run.lengths), save)
    with jobs.saving(job):
        run.corpus.lock()
        _fail_faulty(pending, use)
        _select_at_end(run, pending)
        if pending.exists():  # its turn was over, or sources were added meanwhile
            pending.update(job=runs.ENDPOINT_JOB.enqueue()[0])


def _select_at_end(run: Run, pending: QuerySet[CandidateSet]) -> None:
    """Not sooner, or a site's only worker would leave the endpoint idle for minutes at a time."""
    if not pending.exists():
        selecting.ask(selecting.unselected(run.sets.all()))


def _fail_faulty(pending: QuerySet[CandidateSet], use: EndpointUse) -> None:
    cause = Subquery(use.faults.filter(item=OuterRef("document")).values("cause"))
    pending.filter(document__in=use.faults.values("item")).update(state=State.FAILED, error=cause)
