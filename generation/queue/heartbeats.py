"""Heartbeats of the workers and the sweeper, for the site's status page."""

import logging
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from generation.models import Heartbeat
from generation.queue import devices

log = logging.getLogger(__name__)

EVERY_SECONDS = 5
FORGOTTEN_AFTER = timedelta(hours=1)
Role = Heartbeat.Role


def beat(role: str, name: str, *, queues: Sequence[str] = (), device: str = "") -> None:
    own = Heartbeat(role=role, name=name, host=socket.gethostname(), seen_at=timezone.now())
    own.queues, own.device = list(queues), device
    Heartbeat.objects.bulk_create(
        [own],
        update_conflicts=True,
        unique_fields=["role", "name"],
        update_fields=["host", "queues", "device", "seen_at"],
    )


@contextmanager
def beating(name: str, queues: Sequence[str], device: str) -> Iterator[None]:
    """Send a worker's heartbeats from a thread, so that they continue while it is busy."""
    send = partial(beat, Role.WORKER, name, queues=queues, device=device)
    try:
        with repeating(send, "write the worker's heartbeat", every=EVERY_SECONDS, delay=0):
            yield
    finally:
        with suppress(DatabaseError):  # it is then shown as lost, and forgotten later
            sign_off(name)


@contextmanager
def repeating(
    write: Callable[[], object], what: str, *, every: float, delay: float
) -> Iterator[None]:
    """Repeat a database write in a thread until the block ends. The first follows `delay`."""
    stopped = threading.Event()

    def repeat() -> None:
        seconds = delay
        while not stopped.wait(seconds):
            seconds = every
            try:
                write()
            except DatabaseError as error:
                log.warning("Could not %s: %s", what, error)
            finally:
                connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def sign_off(name: str) -> None:
    Heartbeat.objects.filter(role=Role.WORKER, name=name).delete()


def beat_for_sweeper() -> None:
    """The sweeper has one row, which stays, so that a silent one is shown with its last beat."""
    beat(Role.SWEEPER, Role.SWEEPER)
    Heartbeat.objects.filter(_long_gone()).delete()


def known() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.exclude(_long_gone()).order_by("host", "pk")


def has_live_gpu_for(queue: str) -> bool:
    workers = known().filter(role=Role.WORKER)
    return any(devices.is_gpu(w.device) and queue in w.queues and not w.is_lost for w in workers)


def _long_gone() -> Q:
    return Q(role=Role.WORKER, seen_at__lt=timezone.now() - FORGOTTEN_AFTER)
