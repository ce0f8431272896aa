"""Start Celery workers: in this process, or as a child that lives as long as a command."""

import os
import signal
import socket
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Self

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from generation.queue import broker, devices, heartbeats, jobs, trainings
from panch import home
from panch.celery import app

# Below the web server, so that pages stay quick while every core generates.
WORKER_NICENESS = 10
# Lower still, since a training runs for hours and other jobs have someone waiting.
TRAINER_NICENESS = 19
TRAINING = trainings.JOB.queue


def new_name() -> str:
    return f"panch-{os.getpid()}@{socket.gethostname()}"


def run(name: str, queues: Sequence[str]) -> None:
    running, only_trains = _running_lock(), set(queues) == {TRAINING}
    if not only_trains:
        with suppress(Timeout):  # another worker holds the lock, which serves as well
            running.acquire(timeout=1)
    os.nice(TRAINER_NICENESS if only_trains else WORKER_NICENESS)
    connection.close()
    # The warning is about unpickling as root. Panch's messages are JSON, and hold only an id.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    device = devices.describe()
    heard = list(queues)
    if devices.is_gpu(device):
        heard += [own for queue, own in broker.CUDA_QUEUES.items() if queue in queues]
    arguments = [f"--hostname={name}", f"--queues={','.join(heard)}", "--loglevel=WARNING"]
    if only_trains:  # a new process for each training gives its memory back, also on a GPU
        arguments.append("--max-tasks-per-child=1")
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    with heartbeats.beating(name, queues, device):
        app.start(["--quiet", "worker", *arguments, *quiet])


def end_with_parent() -> None:
    """For a ChildWorker: its input closes when the parent dies, even by `kill -9`."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


class ChildWorker:
    """A `panch worker` process with the given options, which dies with this one."""

    def __init__(self, name: str, *options: str) -> None:
        self.name, self.options = name, options
        self.process: subprocess.Popen[bytes] | None = None

    def keep_alive(self) -> None:
        if self.process and self.process.poll() is None:
            return
        self._kill()
        # -P keeps the current folder, which is the user's, off the module path.
        command = [sys.executable, "-P", "-m", "panch", "worker", "--child", f"--name={self.name}"]
        self.process = subprocess.Popen(
            [*command, *self.options],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            start_new_session=True,
        )

    def stop(self) -> None:
        if self.process:
            self._kill()
            jobs.hand_back(self.name)
            heartbeats.sign_off(self.name)

    def _kill(self) -> None:
        """Immediate, and safe, since each batch or checkpoint is saved whole or not at all."""
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()
            self.process = None


class LocalTrainer(ChildWorker):
    """A second worker, so that a training holds up no other job. It runs only while one is due."""

    def __init__(self) -> None:
        super().__init__(f"training-{new_name()}", "--queues", TRAINING)

    def follow_queue(self) -> None:
        if trainings.is_any_due():
            self.keep_alive()
        else:
            self.stop()


class LocalWorker(ChildWorker):
    """Takes all but trainings. Leaving the block ends it, also on SIGTERM or a closed terminal."""

    def __init__(self) -> None:
        super().__init__(new_name(), "--no-training")

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, signal.default_int_handler)
        self.keep_alive()
        return self

    def __exit__(self, *exception: object) -> None:
        # A second Ctrl-C must not cut the clean-up short.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self.stop()


@contextmanager
def one_if_none_is_running() -> Iterator[LocalWorker | None]:
    """Start a worker if none is running. Never with Redis, whose workers may be elsewhere."""
    if settings.REDIS_URL or _is_held(_running_lock()):
        yield None
    else:
        with LocalWorker() as worker:
            yield worker


def _running_lock() -> FileLock:
    return FileLock(home.create() / "worker.lock")


def _is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(timeout=0):
            return False
    except Timeout:
        return True
