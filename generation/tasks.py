"""Each imports what it needs as it runs, so that Celery's parent process stays without torch."""

import json
from pathlib import Path
from typing import Any

from celery import shared_task

from generation import trainings
from generation.models import Job, Training
from generation.overgeneration import selecting
from generation.queue import jobs

MAX_TRAINING_SECONDS = 60 * 24 * 3600


@shared_task(bind=True, name="generation.generate")
def generate(task: Any, job_id: int) -> None:
    jobs.run(job_id, _generate, worker=task.request.hostname or "")


@shared_task(bind=True, name=selecting.TASK)
def select(task: Any, job_id: int) -> None:
    jobs.run(job_id, _select, worker=task.request.hostname or "")


@shared_task(bind=True, name=trainings.TASK, time_limit=MAX_TRAINING_SECONDS)
def train(task: Any, job_id: int) -> None:
    jobs.run(job_id, _train, worker=task.request.hostname or "")


@shared_task(bind=True, name="generation.write_summaries")
def write_summaries(task: Any, job_id: int) -> None:
    jobs.run(job_id, _write_summaries, worker=task.request.hostname or "")


@shared_task(bind=True, name="generation.score_summaries")
def score_summaries(task: Any, job_id: int) -> None:
    jobs.run(job_id, _score_summaries, worker=task.request.hostname or "")


def _write_summaries(job: Job) -> None:
    from generation.systems import writing_worker

    writing_worker.write(job)


def _score_summaries(job: Job) -> None:
    from generation.systems import scoring_worker

    scoring_worker.score(job)


def _generate(job: Job) -> None:
    from generation.overgeneration import generation_worker

    generation_worker.generate(job)


def _select(job: Job) -> None:
    from generation.overgeneration import selection_worker

    selection_worker.select(job)


def _train(job: Job) -> None:
    from generation.ml import trainers

    training = Training.objects.get(job=job)
    file = Path(training.out) / trainings.PAIRS_FILE
    rows = json.loads(file.read_text())
    trainers.train(training.kind, rows, file.parent, training.settings, trainings.Recorder(job))
    file.unlink()
