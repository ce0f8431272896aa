from typing import Any

from celery import shared_task

from generation import jobs
from generation.models import Job


@shared_task(bind=True, name="generation.generate")
def generate(task: Any, job_id: int) -> None:
    jobs.run(job_id, _generate, worker=task.request.hostname or "")


def _generate(job: Job) -> None:
    # Imported here, so that Celery's parent process stays without torch.
    from generation import worker

    worker.generate(job)
