"""What a worker does with a writing job. Only workers import this, and torch with it."""

import time

from django.db.models import F, Q

from generation.ml.options import ModelError
from generation.ml.text_models.model import loaded
from generation.ml.text_models.settings import Decoding
from generation.models import Job, Output, System
from generation.queue import jobs
from generation.systems import learnt, writing

# A job stops at this limit and queues its successor, so that other work gets a turn.
SECONDS_PER_JOB = 60
# A chunk grows until it takes this long, so that it fills a GPU and a CPU still shows progress.
SECONDS_PER_CHUNK, FIRST_CHUNK, LARGEST_CHUNK = 10, 8, 512


def write(job: Job) -> None:
    system = System.objects.filter(pk=job.subject or 0).first()
    if system is None:
        return
    learnt.mark(system)  # documents may have been added since it was queued
    text_model, decoding = loaded(system.model), Decoding(**system.decoding)
    row = System.objects.filter(pk=system.pk)
    if not row.filter(Q(revision="") | Q(revision=text_model.revision)).update(
        revision=text_model.revision
    ):
        raise ModelError("the model has changed since this system began; run it under a new name")
    size, deadline = FIRST_CHUNK, time.monotonic() + SECONDS_PER_JOB
    while time.monotonic() < deadline and (chunk := list(writing.pending(system)[:size])):
        began = time.monotonic()
        sources = writing.sources(system.direction, chunk)
        written = text_model.summarise(sources, system.direction, decoding, chats=chunk[0].is_chat)
        seconds = time.monotonic() - began
        outputs = [
            Output(
                system=system,
                document=document,
                text=one.text,
                source_cut=one.source_cut,
                summary_cut=one.output_cut,
                views=one.views,
            )
            for document, one in zip(chunk, written, strict=True)
        ]
        with jobs.saving(job):
            system.corpus.lock()
            if not row.update(seconds=F("seconds") + seconds):
                return  # it was removed meanwhile
            Output.objects.bulk_create(outputs, ignore_conflicts=True)
        size = min(2 * size, LARGEST_CHUNK) if seconds < SECONDS_PER_CHUNK else size
    writing.end_turn(job, system)
