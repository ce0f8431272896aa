from collections.abc import Sequence
from typing import Any

from celery import shared_task

from annotation.imports import uploads
from annotation.kinds.admissibility import gold_proposals, tryouts
from annotation.kinds.translation import analysis, machine_translation, preparation
from annotation.kinds.translation.analysis.refresh import refresh
from annotation.kinds.translation.machine_translation import writing
from annotation.releases import making
from generation.models import Job
from generation.queue import jobs


@shared_task(bind=True, name=preparation.TASK)
def prepare_translation_tasks(task: Any, job_id: int) -> None:
    jobs.run(job_id, preparation.prepare, worker=task.request.hostname or "")


@shared_task(bind=True, name=analysis.TASK)
def analyse_translations(task: Any, job_id: int) -> None:
    jobs.run(job_id, lambda job: refresh(job, _find_entities), worker=task.request.hostname or "")


@shared_task(bind=True, name=machine_translation.TASK)
def write_machine_drafts(task: Any, job_id: int) -> None:
    jobs.run(job_id, lambda job: writing.write(job, _writer), worker=task.request.hostname or "")


@shared_task(bind=True, name=gold_proposals.TASK)
def draft_gold(task: Any, job_id: int) -> None:
    jobs.run(
        job_id,
        lambda job: gold_proposals.make(job, _find_entities),
        worker=task.request.hostname or "",
    )


@shared_task(bind=True, name=tryouts.TASK)
def try_generator(task: Any, job_id: int) -> None:
    jobs.run(job_id, _try_generator, worker=task.request.hostname or "")


@shared_task(bind=True, name=uploads.TASK)
def import_upload(task: Any, job_id: int) -> None:
    jobs.run(job_id, uploads.work, worker=task.request.hostname or "")


@shared_task(bind=True, name=making.TASK)
def make_release(task: Any, job_id: int) -> None:
    jobs.run(job_id, making.work, worker=task.request.hostname or "")


def _try_generator(job: Job) -> None:
    from generation.overgeneration import generation_worker

    tryouts.generate(job, generation_worker.loaded)


def _writer(model: str) -> writing.Translator:
    from generation.ml.text_models import writer

    return writer.loaded(model)


def _find_entities(texts: Sequence[str]) -> list[list[tuple[str, str]]]:
    # Imported here, so that torch loads only in a worker that needs the model.
    from generation.ml import entities

    return entities.find(texts)
