"""Writes that grow with a corpus. A small one is made at once, and a large one by a job.

The process that queues such a job runs it as soon as its own transaction commits, in short
transactions. A worker gets it only if that process stops.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from django.db import models, transaction

from corpora import batches
from corpora.batches import Transaction
from corpora.models import Corpus
from generation.models import Job
from generation.queue import jobs

Subject = TypeVar("Subject", bound=models.Model)


class _Overtaken(Exception):
    """A later job for the same subject does all that is left."""


def after_commit(
    job_type: jobs.JobType, work: Callable[[Job], None], subject: int | None = None
) -> Job:
    [job] = job_type.enqueue(subject, send=False)
    transaction.on_commit(lambda: jobs.run(job.pk, work, worker=jobs.OWN_PROCESS))
    return job


@contextmanager
def step(job: Job, corpus: Corpus | None = None) -> Iterator[None]:
    """One of a job's short transactions, under the lock of any corpus given."""
    with batches.short_transaction(partial(jobs.saving, job)):
        if corpus:
            corpus.lock()
        yield


@dataclass(frozen=True)
class LongWrite(Generic[Subject]):
    """Brings the rows of a subject, which has a `corpus`, into line with its settings.

    `write(subject, short)` reads what is lacking, and writes it in `with short():` blocks. It must
    be able to start again after any of them. It is stopped once it has been asked for anew.
    """

    job: jobs.JobType
    model: type[Subject]
    write: Callable[[Subject, Transaction], None]

    def request(self, subject: Subject, *, rows: float) -> None:
        """The caller holds the corpus's lock, and expects about so many `rows` to be written."""
        if rows > batches.ROWS or self.is_unfinished(subject):
            after_commit(self.job, self.work, subject.pk)
        else:
            self.write(subject, nullcontext)

    def is_unfinished(self, subject: Subject) -> bool:
        job = self.job.latest(subject.pk)
        return job is not None and job.state != Job.State.DONE

    def work(self, job: Job) -> None:
        model: Any = self.model
        subject = model.objects.filter(pk=job.subject).first()
        later = self.job.of(job.subject or 0).filter(pk__gt=job.pk)

        @contextmanager
        def short() -> Iterator[None]:
            with step(job, subject.corpus):
                if later.exists():
                    raise _Overtaken
                yield

        if subject and not later.exists():
            with suppress(_Overtaken):
                self.write(subject, short)
