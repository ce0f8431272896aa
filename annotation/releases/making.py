"""Request a release, make it in a job, download it and delete it."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import transaction
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone

from annotation import audit
from annotation.errors import Conflict
from annotation.exports import downloads
from annotation.models import Campaign, Person, Release, ReleasePart
from annotation.releases import writing
from annotation.releases.choices import Choices
from annotation.releases.folder import Folder
from annotation.releases.publication import publication_of
from corpora import disk
from corpora.errors import Refusal
from generation.models import Job
from generation.queue import jobs, long_writes

JOB = jobs.JobType("annotation.make_release", queue="default")
# Deleted releases' names are looked up in the audit log by this action, so it must not change.
DELETED = "Deleted a release"
PART_BYTES = 2**20


def of(campaign: Campaign) -> QuerySet[Release]:
    return campaign.releases.select_related("job").order_by("-pk")


def obstacle(campaign: Campaign) -> str:
    """Why no release can be made, or an empty string."""
    try:
        return publication_of(campaign.kind).obstacle(campaign)
    except Refusal as refusal:
        return str(refusal)


@transaction.atomic
def ask(
    campaign: Campaign, name: str, choices: Choices, *, by: Person | None = None, send: bool = True
) -> Release:
    """Queue a release. Repeating a pending request is harmless; a failed one frees its name."""
    if cause := obstacle(campaign):
        raise Refusal(cause)
    campaign.corpus.lock()
    chosen = asdict(choices) | {"shares": list(choices.shares)}
    if taken := of(campaign).filter(name__iexact=name).first():
        if taken.state in Job.ACTIVE and taken.choices == chosen:
            return taken
        if not taken.failure:
            raise Conflict(f"a release is called {taken.name} already, and it never changes")
        taken.delete()
    if campaign.audit_entries.filter(action=DELETED, detail__iexact=name).exists():
        raise Conflict(f"a release called {name} was deleted, and copies may exist; use a new name")
    [job] = JOB.enqueue(send=send)
    audit.record("Asked for a release", by=by, campaign=campaign, detail=name)
    return campaign.releases.create(name=name, choices=chosen, job=job)


@transaction.atomic
def delete(release: Release, *, by: Person | None = None) -> None:
    """The name of a finished release stays reserved. That of an unfinished one is freed."""
    jobs.cancel(Job.objects.filter(pk=release.job_id))
    # Read again, since its job may have finished in the meantime.
    own = Release.objects.filter(pk=release.pk)
    action = DELETED if own.exclude(made_at=None).exists() else "Stopped a release"
    if own.delete()[0]:
        audit.record(action, by=by, campaign=release.campaign, detail=release.name)


def work(job: Job) -> None:
    release = Release.objects.filter(job=job, made_at=None).first()
    if release is None:
        return
    with (
        disk.writing(disk.TEMPORARY_FOLDER),
        TemporaryDirectory(prefix="panch-release-") as scratch,
    ):
        (folder := Path(scratch, release.folder_name)).mkdir()
        try:
            notes = writing.write(
                release.campaign, release.name, Choices(**release.choices), folder
            )
        except Refusal as refusal:
            jobs.fail(job, str(refusal), try_again=False)
            return
        archive, digest = _zipped(folder), hashlib.sha256()
        with long_writes.step(job):
            release.parts.all().delete()  # of an attempt that was stopped
        with archive.open("rb") as file:
            for data in iter(partial(file.read, PART_BYTES), b""):
                digest.update(data)
                with long_writes.step(job):
                    release.parts.create(data=data)
            release.size, release.sha256 = file.tell(), digest.hexdigest()
        with jobs.saving(job):
            release.made_at, release.notes = timezone.now(), notes
            release.save()


def chunks(release: Release) -> Iterator[bytes]:
    """The zip's bytes, one query for each part, so a slow download keeps no cursor open."""
    if not release.made_at:
        raise Conflict(f"the release {release.name} is not made yet")
    parts = list(release.parts.order_by("pk").values_list("pk", flat=True))
    return (bytes(ReleasePart.objects.get(pk=pk).data) for pk in parts)


def download(release: Release) -> StreamingHttpResponse:
    response = downloads.streamed(f"{release.folder_name}.zip", chunks(release))
    response["Content-Length"] = release.size
    return response


def _zipped(folder: Path) -> Path:
    archive = folder.with_name(f"{folder.name}.zip")
    with ZipFile(archive, "w") as zipped:
        for path in Folder(folder).paths:
            method = ZIP_STORED if path.endswith(".parquet") else ZIP_DEFLATED
            zipped.write(folder / path, f"{folder.name}/{path}", method)
    return archive
