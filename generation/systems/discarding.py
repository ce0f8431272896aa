"""Delete systems and metrics, however many summaries and scores they have.

A large one moves to a hidden corpus, so it is gone at once, and a job deletes its rows in batches.
"""

import secrets
from typing import Any

from django.db.models import QuerySet

from corpora import batches
from corpora.models import Corpus
from generation.models import Candidate, Job, Metric, Output, Score, System
from generation.queue import jobs, long_writes
from generation.signals import systems_changed

JOB = jobs.JobType("generation.delete_discarded", queue="default")


def discard_metrics(metrics: QuerySet[Metric]) -> None:
    """The caller holds their corpus's lock."""
    if _are_few(Score.objects.filter(metric__in=metrics)):
        metrics.delete()
    else:
        metrics.update(corpus=(hidden := _hidden_corpus()), scoring=None)
        long_writes.after_commit(JOB, delete, hidden.pk)


def discard_system(system: System) -> None:
    """The caller holds its corpus's lock. Campaigns must first draw their tasks without it."""
    own = System.objects.filter(pk=system.pk)
    own.update(corpus=(hidden := _hidden_corpus()))
    systems_changed.send(None, corpus=system.corpus)
    rows = (system.outputs.all(), Score.objects.filter(output__system=system))
    if all(map(_are_few, rows)) and not _is_rated(system):
        own.delete()
        hidden.delete()
    else:
        long_writes.after_commit(JOB, delete, hidden.pk)


def delete(job: Job) -> None:
    if not (hidden := Corpus.with_staging.filter(pk=job.subject or 0).first()):
        return
    for system in filter(_is_rated, hidden.systems.all()):
        corpus = system.outputs.earliest("pk").document.corpus
        with long_writes.step(job, corpus):
            systems_changed.send(None, corpus=corpus)  # the draw may have been stopped
        if _is_rated(system):  # work began before its tasks were gone, so it has to stay
            with long_writes.step(job, corpus):
                System.objects.filter(pk=system.pk).update(corpus=corpus)
    for rows, weight in (
        (Score.objects.filter(metric__corpus=hidden), 1),
        (Score.objects.filter(output__system__corpus=hidden), 1),
        (Output.objects.filter(system__corpus=hidden), 5),
    ):
        ids = list(rows.values_list("pk", flat=True))
        for chunk in batches.chunks(ids, max(batches.ROWS // weight, 1)):
            with long_writes.step(job):
                rows.model.objects.filter(pk__in=chunk).delete()
    with long_writes.step(job):
        hidden.metrics.all().delete()
        hidden.systems.all().delete()
        hidden.delete()


def _hidden_corpus() -> Corpus:
    return Corpus.objects.create(slug=f"~{secrets.token_hex(8)}", is_staging=True)


def _are_few(rows: QuerySet[Any]) -> bool:
    return not rows[batches.ROWS :].exists()


def _is_rated(system: System) -> bool:
    return Candidate.objects.filter(output__system=system).exists()
