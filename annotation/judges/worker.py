"""What a worker does with a judge."""

from typing import Any

from django.db.models import F

from annotation.judges import prompts, standing
from annotation.models import Judge, ModelAnswer
from generation.endpoints import asking
from generation.endpoints.items import Done
from generation.ml.options import ModelError
from generation.models import Job
from generation.queue import jobs


def work(job: Job) -> None:
    row = Judge.objects.filter(pk=job.subject or 0)
    if not (judge := row.first()):
        return
    if cause := standing.obstacle(judge):
        raise ModelError(cause)

    versions = dict(judge.campaign.study_tasks.values_list("pk", "source_version"))

    def save(done: Done, seconds: float) -> None:
        if row.update(seconds=F("seconds") + seconds):
            _store(judge, {item.key: results for item, results in done}, versions)

    keys = list(standing.pending(judge).values_list("pk", flat=True))
    asking.work_through(job, judge.use, keys, prompts.items(judge.campaign, judge.use.prompt), save)
    _end_turn(job, judge)


def _store(judge: Judge, results: dict[int, list[Any]], versions: dict[int, int]) -> None:
    """A task may have been withdrawn, corrected or made gold meanwhile. All take its lock.

    `versions` are those of the tasks' sources before anything was sent. If one has changed since,
    the model may have read either text, so the next job asks again.
    """
    tasks = judge.campaign.study_tasks.filter(candidate_set__candidates__in=results)
    held = tasks.select_for_update(no_key=True, of=["self"]).order_by("pk")
    answers = [
        ModelAnswer(
            judge=judge,
            task_id=task,
            candidate_id=key,
            is_swapped=at > 0,
            values=values,
            source_version=version,
        )
        for task, version, key in held.values_list(
            "pk", "source_version", "candidate_set__candidates"
        )
        if versions.get(task) == version
        for at, values in enumerate(results[key])
    ]
    ModelAnswer.objects.bulk_create(answers, ignore_conflicts=True)


def _end_turn(job: Job, judge: Judge) -> None:
    """The job ends under the judge's lock, so `carry_on` never relies on one that has looked."""
    with jobs.saving(job):
        if not standing.lock(judge):
            return
        faults = judge.use.faults
        if standing.pending(judge).exclude(pk__in=faults.values("item")).exists():
            standing.JOB.request(judge.pk)
        elif faults.exists() and not judge.answers.exists():
            jobs.fail(job, "none of its replies was usable", try_again=False)
        jobs.finish(job)
