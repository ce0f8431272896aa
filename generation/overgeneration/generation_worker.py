"""What a worker does with a generation job. Only workers import this, and torch with it."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from corpora.formats.candidates import CandidateRecord
from generation.ml.generator.model import Failure, Generator, Summary, loaded
from generation.ml.options import FIRST_STARTER, FIRST_STARTER_REVISION, STARTER, ModelError
from generation.models import CandidateSet, Job, Run
from generation.overgeneration import candidates, runs, selecting
from generation.queue import jobs

log = logging.getLogger(__name__)


def generate(job: Job) -> None:
    """Generate the job's pending sets, saving each batch as it is done."""
    pending = job.sets.filter(state=CandidateSet.State.PENDING).select_related("document")
    sets = list(pending.order_by("pk"))
    if not sets:
        return
    run = Run.objects.get(sets=sets[0])
    run = _agree_on_settings(run, _generator(run))
    generator, beam = _generator(run), run.beam
    assert beam
    size = generator.batch_size(run.lengths, beam, fast=run.fast)
    for start in range(0, len(sets), size):
        batch = sets[start : start + size]
        began = time.monotonic()
        sources = [one.document.source for one in batch]
        results = generator.summarize(
            sources, run.lengths, beam, fast=run.fast, search=run.search, precision=run.precision
        )
        _save(job, run, batch, results, seconds_each=(time.monotonic() - began) / len(batch))
    log.info("Run %s: %s", run.pk, runs.progress(run))


def _generator(run: Run) -> Generator:
    """A campaign cannot change its generator, so a run keeps the starter that it began with."""
    began_with_first = run.model == STARTER and run.revision.startswith(FIRST_STARTER_REVISION)
    return loaded(FIRST_STARTER if began_with_first else run.model, run.precision)


@transaction.atomic
def _agree_on_settings(run: Run, generator: Generator) -> Run:
    """The first worker records its weights, beam and precision, and the others keep to them."""
    shared = Run.objects.select_for_update(no_key=True).get(pk=run.pk)
    revision = generator.checkpoint.revision
    if shared.revision not in ("", revision):
        raise ModelError(
            f"the model {run.model!r} has changed since the run began; "
            "start a new run with `panch generate --again`"
        )
    devices = {*shared.device.partition(", ")[0].split(" and "), generator.device.type} - {""}
    precision = shared.precision or generator.precision_for(fast=run.fast)
    shared.device = f"{' and '.join(sorted(devices))}, {precision}"
    shared.revision, shared.beam = revision, shared.beam or generator.default_beam
    shared.save(update_fields=["device", "revision", "beam"])
    return shared


def _save(
    job: Job,
    run: Run,
    batch: Sequence[CandidateSet],
    results: Sequence[list[Summary] | Failure],
    seconds_each: float,
) -> None:
    made = []
    for candidate_set, result in zip(batch, results, strict=True):
        if isinstance(result, Failure):
            candidate_set.state, candidate_set.error = CandidateSet.State.FAILED, result.cause
            log.warning("Document %r: %s", candidate_set.document.external_id, result.cause)
        else:
            candidate_set.state, candidate_set.seconds = CandidateSet.State.READY, seconds_each
            made.append((candidate_set, [CandidateRecord(**asdict(summary)) for summary in result]))
    with jobs.saving(job):
        run.corpus.lock()
        CandidateSet.objects.bulk_update(batch, ["state", "error", "seconds"])
        candidates.publish(run.corpus, made)
        selecting.ask(run.sets.filter(pk__in=[one.pk for one in batch]))
