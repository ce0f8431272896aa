"""Show the workers' progress until they are done, with a worker of the command's own if needed."""

import time
from collections.abc import Callable
from functools import partial

from django.db.models import QuerySet

from corpora.errors import Refusal
from corpora.models import Corpus
from generation.models import CandidateSet, Scoring
from generation.overgeneration import selecting
from generation.progress import Progress
from generation.queue import jobs
from generation.systems import scoring
from panch import workers
from panch.management import metrics
from panch.management.base import PanchCommand
from panch.management.progress import Display

POLL_SECONDS = 1


def until_done(
    worker: workers.LocalWorker | None, look: Callable[[], Progress], label: str = ""
) -> Progress:
    """Show what `look` returns until the work stops, and return the last of it."""
    with Display() as display:
        while True:
            display.show(progress := look(), label)
            if not progress.is_under_way:
                return progress
            time.sleep(POLL_SECONDS)
            if worker:
                worker.keep_alive()
                jobs.sweep()


def for_selectors(worker: workers.LocalWorker | None, sets: QuerySet[CandidateSet]) -> None:
    if (left := selecting.progress(sets)).is_under_way or left.error:
        until_done(worker, partial(selecting.progress, sets))


def for_scores(command: PanchCommand, worker: workers.LocalWorker | None, corpus: Corpus) -> None:
    def each() -> dict[Scoring, Progress]:
        return {order: scoring.progress(order) for order in corpus.scorings.order_by("pk")}

    while order := next((order for order, one in each().items() if one.is_under_way), None):
        until_done(worker, partial(scoring.progress, order), f"{order.metric}: ")
    if failed := [f"{order.metric}: {one}" for order, one in each().items() if one.error]:
        raise Refusal("; ".join(failed))
    for note in metrics.wordnet_notes(corpus.metrics.values_list("signature", flat=True)):
        command.tell(note)
