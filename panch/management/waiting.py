"""Show the workers' progress until they are done, with a worker of the command's own if needed."""

import time
from collections.abc import Callable

from django.db.models import QuerySet

from generation import jobs, selecting
from generation.models import CandidateSet
from panch import workers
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
