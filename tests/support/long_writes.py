"""Long writes in batches of a few rows, and the death of the process that makes them."""

from contextlib import contextmanager, suppress
from itertools import count
from unittest.mock import patch

import pytest
from celery import current_app

from corpora import batches
from generation.models import Job
from generation.queue import jobs, long_writes


class Killed(BaseException):
    pass


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "ROWS", 3)


@contextmanager
def before_step(number, action):
    """Do something between two of a job's transactions. They are numbered from 0."""
    numbers, step = count(), long_writes.step

    def interrupted(*arguments):
        if next(numbers) == number:
            action()
        return step(*arguments)

    with patch.object(long_writes, "step", interrupted):
        yield


@contextmanager
def killed_before_step(number):
    def die():
        raise Killed

    with suppress(Killed), before_step(number, die):
        yield
        pytest.fail(f"there was no step {number}")


def let_a_worker_finish(job_type):
    jobs.hand_back(jobs.OWN_PROCESS)
    current_app.loader.import_default_modules()
    for job in Job.objects.filter(task=job_type.name, state="queued").order_by("pk"):
        current_app.tasks[job.task].apply(args=(job.pk,), throw=True)
    assert not Job.objects.filter(task=job_type.name).exclude(state="done").exists()
