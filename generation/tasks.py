import logging
from typing import Any

from celery import shared_task

from generation import jobs
from generation.ml.options import ModelError

log = logging.getLogger(__name__)


@shared_task(bind=True, name="generation.generate")
def generate(task: Any, job_id: int) -> None:
    job = jobs.claim(job_id, worker=task.request.hostname or "")
    if job is None:
        return
    try:
        with jobs.lease_kept(job):
            # Imported here, so that Celery's parent process stays without torch.
            from generation import worker

            worker.generate(job)
    except jobs.Superseded:
        log.info("Job %s was cancelled or taken over.", job_id)
    except ModelError as error:
        log.error("Job %s failed: %s", job_id, error)
        jobs.fail(job, str(error), try_again=False)
    except Exception as error:
        log.exception("Job %s failed.", job_id)
        jobs.fail(job, f"{type(error).__name__}: {error}", try_again=True)
    else:
        jobs.finish(job)
