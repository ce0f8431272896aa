"""Show the workers' progress until they are done, with a worker of the command's own if needed."""

import time
from collections.abc import Callable

from django.db.models import QuerySet

from corpora.errors import Refusal
from corpora.models import Corpus
from generation.models import CandidateSet, System
from generation.overgeneration import selecting
from generation.queue import jobs
from generation.systems import scoring, writing
from panch import workers
from panch.management import metrics
from panch.management.base import PanchCommand

POLL_SECONDS = 1


def follow(
    command: PanchCommand,
    worker: workers.LocalWorker | None,
    look: Callable[[], tuple[str, bool]],
) -> None:
    """`look` gives a line to show, and whether work is still under way."""
    shown = ""
    while True:
        line, is_under_way = look()
        if line and line != shown:
            command.tell(line)
        shown = line
        if not is_under_way:
            return
        time.sleep(POLL_SECONDS)
        if worker:
            worker.keep_alive()
            jobs.sweep()


def for_selectors(
    command: PanchCommand, worker: workers.LocalWorker | None, sets: QuerySet[CandidateSet]
) -> None:
    def look() -> tuple[str, bool]:
        left = selecting.backlog(sets)
        line = f"{left.count:,} sets wait for the selectors" if left.is_under_way else ""
        return f"The selectors failed: {left.error}" if left.error else line, left.is_under_way

    follow(command, worker, look)


def for_system(command: PanchCommand, worker: workers.LocalWorker | None, system: System) -> None:
    def look() -> tuple[str, bool]:
        return str(progress := writing.progress(system)), progress.is_under_way

    follow(command, worker, look)
    if not System.objects.filter(pk=system.pk, is_finished=True).exists():
        raise Refusal(
            f"the system {system.name} did not finish; the same command carries on, "
            "and `panch systems remove` drops it"
        )


def for_scores(command: PanchCommand, worker: workers.LocalWorker | None, corpus: Corpus) -> None:
    def each() -> dict[str, scoring.Progress]:
        return {order.metric: scoring.progress(order) for order in corpus.scorings.order_by("pk")}

    def look() -> tuple[str, bool]:
        left = [f"{name}: {one}" for name, one in each().items() if one.is_under_way]
        return next(iter(left), ""), bool(left)

    follow(command, worker, look)
    if failed := [f"{name}: {one}" for name, one in each().items() if one.error]:
        raise Refusal("; ".join(failed))
    for note in metrics.wordnet_notes(corpus.metrics.values_list("signature", flat=True)):
        command.tell(note)
