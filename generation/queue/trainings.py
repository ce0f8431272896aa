"""Training as a job: queue it, and keep its progress where pages and commands can read it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction

from corpora.errors import Refusal
from generation.ml.training.curves import Curve
from generation.models import Job, Training
from generation.progress import duration
from generation.queue import jobs

JOB = jobs.JobType("generation.train", queue="gpu")
# In the model's folder until it is trained, since a corpus of pairs is too big for a job's row.
PAIRS_FILE = "pairs.json"


@transaction.atomic
def queue(
    kind: str, pairs: Sequence[Sequence[Any]], out: Path, settings: dict[str, Any]
) -> Training:
    out = out.resolve()
    if other := Training.objects.filter(out=out, job__state__in=Job.ACTIVE).first():
        raise Refusal(f"training {other.pk} is already writing to {out}")
    (out / PAIRS_FILE).write_text(json.dumps(pairs))
    training = Training.objects.create(kind=kind, out=str(out), settings=settings)
    [training.job] = JOB.enqueue(training.pk)
    training.save()
    return training


def cancel(training: Training) -> None:
    """It stops within ten steps. Its checkpoint stays, so the same command resumes it."""
    jobs.cancel(Job.objects.filter(pk=training.job_id or 0))


def state(training: Training) -> str:
    job = training.job
    assert job, "`queue` gives each training its job"
    if job.state == Job.State.RUNNING and training.seconds_left:
        return f"Running, about {duration(training.seconds_left)} left"
    return f"Failed: {job.failure}" if job.failure else job.get_state_display()


def work(job: Job, train: Callable[..., object]) -> None:
    training = Training.objects.get(job=job)
    file = Path(training.out) / PAIRS_FILE
    rows = json.loads(file.read_text())
    train(training.kind, rows, file.parent, training.settings, Recorder(job))
    file.unlink()


class Recorder:
    """Stores a training's progress, and stops it if its job was cancelled or taken over."""

    def __init__(self, job: Job) -> None:
        self.job, self.row = job, Training.objects.filter(job=job)
        self.notes: list[str] = []

    def tell(self, message: str) -> None:
        self.notes.append(message)
        with jobs.saving(self.job):
            self.row.update(notes=self.notes)

    def show(self, curve: Curve, seconds_left: float) -> None:
        with jobs.saving(self.job):
            self.row.update(losses=asdict(curve), seconds_left=round(seconds_left))
