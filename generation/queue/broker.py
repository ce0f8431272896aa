"""The Celery broker. It may lose or repeat messages, and it may be down."""

import json
import logging
import sqlite3
import threading
from base64 import b64decode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from celery import current_app
from django.conf import settings
from kombu import Connection
from kombu.exceptions import ChannelError

from generation.models import Job
from generation.queue import heartbeats

log = logging.getLogger(__name__)

PROBE_SECONDS = 0.4
REPLY_SECONDS = 1
# For each queue of model work, the one on which only workers that have a GPU listen.
CUDA_QUEUES = {"gpu": "cuda", "training": "cuda-training"}
WAITING = """
    SELECT 1 FROM kombu_message JOIN kombu_queue ON kombu_queue.id = queue_id
    WHERE name = ? AND visible LIMIT 1"""


def prepare(queues: Iterable[str]) -> None:
    """Make the embedded broker's tables, which two processes starting at once would race to do."""
    if settings.BROKER_FILE and not settings.BROKER_FILE.exists():
        with current_app.connection_for_write() as connection:
            for queue in queues:
                connection.SimpleQueue(queue).close()


def route(queue: str) -> str:
    """Send model work only to GPU workers while there is one, since a CPU takes far longer."""
    is_for_gpu = queue in CUDA_QUEUES and heartbeats.has_live_gpu_for(queue)
    return CUDA_QUEUES[queue] if is_for_gpu else queue


def send(jobs: Sequence[Job]) -> None:
    """Tell the workers about jobs. If that fails, the sweeper tells them later."""
    try:
        routes = {queue: route(queue) for queue in {job.queue for job in jobs}}
        with _connected() as connection:
            for job in jobs:
                queue = routes[job.queue]
                current_app.send_task(
                    job.task, args=[job.pk], queue=queue, connection=connection, retry=False
                )
    except Exception as error:  # each transport raises its own driver's errors
        log.warning("The broker cannot be reached, so the work waits in the database: %s", error)


def is_empty(queue: str) -> bool:
    if settings.BROKER_FILE:  # read directly, since Kombu's SQLAlchemy takes 17 MB
        with _embedded() as file:
            return not (file and file.execute(WAITING, [queue]).fetchone())
    with _connected() as connection:
        channel: Any = connection.default_channel
        try:
            return not channel.queue_declare(queue, passive=True).message_count
        except ChannelError:  # Redis forgets a queue that is empty
            return True


def is_reachable() -> bool:
    """Answers within PROBE_SECONDS, even where looking up the host's name hangs."""
    if settings.BROKER_FILE:  # a file in the data folder, so there is nothing to reach
        return True
    import redis  # here, since most processes never need its memory

    answered = threading.Event()

    def probe() -> None:
        with (
            suppress(redis.RedisError, OSError, ValueError),
            redis.Redis.from_url(
                settings.REDIS_URL,
                socket_timeout=PROBE_SECONDS,
                socket_connect_timeout=PROBE_SECONDS,
            ) as server,
        ):
            server.ping()
            answered.set()

    thread = threading.Thread(target=probe, daemon=True)
    thread.start()
    thread.join(PROBE_SECONDS)
    return answered.is_set()


def forget_spent() -> None:
    """Delete the embedded broker's delivered messages, and those whose job no longer waits.

    A worker takes its queues in turn. So a message for a job that was cancelled, or was run
    elsewhere, would make the jobs behind it wait for one more job of another queue.
    """
    with _embedded() as file:
        if not file:
            return
        # Messages first: a job that is queued again after this gets a new one.
        messages = file.execute("SELECT id, payload FROM kombu_message WHERE visible").fetchall()
        waiting = set(Job.objects.filter(state=Job.State.QUEUED).values_list("pk", flat=True))
        stale = [(id,) for id, payload in messages if _job_id(payload) not in waiting]
        file.executemany("DELETE FROM kombu_message WHERE id = ?", stale)
        file.execute("DELETE FROM kombu_message WHERE NOT visible")


@contextmanager
def _embedded() -> Iterator[sqlite3.Connection | None]:
    """The embedded broker's file, if it is in use and has its tables."""
    if not (settings.BROKER_FILE and settings.BROKER_FILE.exists()):
        yield None
        return
    with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as file, file:
        tables = file.execute("SELECT 1 FROM sqlite_master WHERE name = 'kombu_message'")
        yield file if tables.fetchone() else None


def _job_id(payload: str) -> int:
    """In Celery's protocol, a message's body begins with the task's arguments."""
    return int(json.loads(b64decode(json.loads(payload)["body"]))[0][0])


@contextmanager
def _connected() -> Iterator[Connection]:
    """One short try, so that a Redis that hangs holds up neither a request nor the sweeper."""
    limits = {"socket_timeout": REPLY_SECONDS, "socket_connect_timeout": REPLY_SECONDS}
    options = {} if settings.BROKER_FILE else limits
    with current_app.connection_for_write(transport_options=options) as connection:
        connection.ensure_connection(max_retries=0)
        yield connection
