"""The loop that expires leases and resends jobs. It runs outside the workers, which may crash."""

import logging
import time
from collections.abc import Callable
from typing import NoReturn

from django.db import close_old_connections

from annotation import engine
from annotation.imports import uploads
from annotation.quality import dispute_counts
from generation.queue import heartbeats, jobs, trainings

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 2


def run(*other_chores: Callable[[], None]) -> NoReturn:
    complaints: dict[Callable[[], None], str] = {}
    while True:
        for chore in (
            *other_chores,
            heartbeats.beat_for_sweeper,
            engine.expire_leases,
            jobs.sweep,
            uploads.discard_old,
            trainings.clear_deleted,
            dispute_counts.catch_up,
        ):
            try:
                close_old_connections()
                chore()
                complaints.pop(chore, None)
            except Exception as error:  # the database or the broker is down, and may come back
                if complaints.get(chore) != str(error):
                    log.warning("sweeper: %s", error)
                complaints[chore] = str(error)
        time.sleep(INTERVAL_SECONDS)
