"""An uploaded file is checked, shown to its owner, and imported when they say so.

Both steps are jobs. The web process runs those of a small file itself, so that they need no worker.
"""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone

from annotation import kinds
from annotation.errors import Conflict
from annotation.exports.downloads import attachment
from annotation.imports import documents, running, votes
from annotation.imports.reports import Report, printable
from annotation.models import Campaign, Person, Upload, UploadFile
from annotation.setup.from_upload import Plan
from corpora import batches
from corpora.errors import Refusal
from corpora.formats.aligned import ROLES
from corpora.formats.files import InputFile
from generation.models import Job
from generation.queue import jobs

JOB = jobs.JobType("annotation.import_upload", queue="default")
MAX_BYTES = 100 * 2**20
PART_BYTES = 4 * 2**20
SMALL_BYTES, SMALL_ROWS = 4 * 2**20, 5000
KEPT_FOR = timedelta(days=1)
KEPT_EACH = 5
MAIN = "file"
Holds, State = Upload.Holds, Upload.State


def taken_by(campaign: Campaign) -> list[Upload.Holds]:
    return [
        Holds.DOCUMENTS,
        *([Holds.VOTES] if campaign.questions else []),
        *kinds.of(campaign).uploads,
    ]


def receive(
    files: Mapping[str, "UploadedFile[Any]"],
    *,
    by: Person,
    campaign: Campaign | None = None,
    holds: str = Holds.DOCUMENTS,
    options: Mapping[str, Any] | None = None,
) -> Upload:
    """`files` has the main one, and for documents any whose lines go with its own."""
    if campaign and holds not in taken_by(campaign):
        raise Refusal(f"a {campaign.kind} campaign takes no {holds}")
    roles = [MAIN, *(ROLES if holds == Holds.DOCUMENTS else ())]
    files = _checked({role: files[role] for role in roles if role in files})
    given = {role: (printable(file.name or ""), file.read()) for role, file in files.items()}
    upload = Upload(person=by, campaign=campaign, holds=holds, name=given[MAIN][0])
    upload.is_small = all(
        InputFile(Path(name), data=data).is_within(SMALL_BYTES, SMALL_ROWS)
        for name, data in given.values()
    )
    older = _idle().filter(person=by).exclude(state=State.IMPORTED).order_by("-created_at")
    _delete_each(older[KEPT_EACH - 1 :])
    upload.save()  # nobody has its id until all its parts are stored
    for role, (name, data) in given.items():
        for start in range(0, len(data), PART_BYTES):
            with batches.short_transaction():
                upload.files.create(role=role, name=name, data=data[start : start + PART_BYTES])
    return _start(upload, State.CHECKING, options=options or {})


def _checked(files: dict[str, "UploadedFile[Any]"]) -> dict[str, "UploadedFile[Any]"]:
    if MAIN not in files:
        raise Refusal("choose a file to upload")
    if "verdicts" in files and "candidates" not in files:
        raise Refusal("a file of verdicts goes with one of candidates")
    for file in files.values():
        if not file.size:
            raise Refusal(f"{file.name} is empty")
        if file.size > MAX_BYTES:
            limit = MAX_BYTES // 2**20
            raise Refusal(f"{file.name} is over the limit of {limit} MiB; gzip it, or split it")
    return files


def read_again(upload: Upload, options: Mapping[str, Any]) -> Upload:
    if upload.is_confirmed:
        raise Conflict("the file is imported as it was read, so upload it again")
    return _start(upload, State.CHECKING, options=options)


def confirm(upload: Upload, *, strict: bool = False, plan: Plan | None = None) -> Upload:
    """Import it. Asking again changes nothing. A file for a new campaign needs the `plan`."""
    if upload.state == State.CHECKING:
        raise Conflict("the file is still being read")
    choices = {"strict": strict, "plan": plan and asdict(plan) | {"key": str(plan.key)}}
    return _start(upload, State.IMPORTING, choices=choices)


def discard(upload: Upload) -> None:
    with transaction.atomic():
        # Lock the job before the upload, in the job's own order. A cancelled job stores nothing.
        jobs.cancel(Job.objects.filter(pk=upload.job_id or 0))
        if not Upload.objects.filter(pk=upload.pk).exclude(state=State.IMPORTED).delete()[0]:
            raise Conflict("the file has been imported")


def problems_file(upload: Upload) -> HttpResponse:
    lines = Report.from_json(upload.report).problem_lines()
    return attachment("problems.csv", "".join(lines))


def discard_old() -> None:
    _delete_each(_idle().filter(created_at__lt=timezone.now() - KEPT_FOR))


def _delete_each(uploads: QuerySet[Upload]) -> None:
    for pk in list(uploads.values_list("pk", flat=True)):
        with batches.short_transaction():
            _idle().filter(pk=pk).delete()


def work(job: Job) -> None:
    if upload := Upload.objects.filter(job=job, state__in=Upload.BUSY).first():
        _read(upload, job)
    spent = UploadFile.objects.filter(upload__job=job, upload__state=State.IMPORTED)
    for pk in list(spent.values_list("pk", flat=True)):
        with batches.short_transaction():
            UploadFile.objects.filter(pk=pk).delete()


def _read(upload: Upload, job: Job) -> None:
    def save(report: Report, state: str) -> None:
        with jobs.saving(job):
            Upload.objects.filter(job=job).update(state=state, report=report.as_json())

    def check_wanted() -> None:
        if not Upload.objects.filter(job=job).exists():
            raise jobs.Superseded

    is_preview = upload.state == State.CHECKING
    file = _file(upload)
    report = running.run(
        _importer(upload, file),
        file,
        preview=is_preview,
        strict=not is_preview and upload.choices["strict"],
        when_stored=lambda report: save(report, State.IMPORTED),
        check_wanted=check_wanted,
    )
    if is_preview or report.error:
        save(report, State.CHECKED)


def _start(upload: Upload, state: str, **changes: Any) -> Upload:
    with transaction.atomic():
        before = Job.objects.filter(pk=upload.job_id or 0)
        list(before.select_for_update())
        # A conditional update, so that only the first of two identical requests starts a job.
        as_seen = Upload.objects.filter(pk=upload.pk, job=upload.job_id, state=upload.state)
        job = None
        if not upload.is_confirmed and as_seen.update(state=state, **changes):
            jobs.cancel(before)
            [job] = JOB.enqueue(send=not upload.is_small)
            Upload.objects.filter(pk=upload.pk).update(job=job)
    if job and upload.is_small:
        jobs.run(job.pk, work, worker=jobs.OWN_PROCESS)
    return Upload.objects.filter(pk=upload.pk).first() or upload


def _idle() -> QuerySet[Upload]:
    return Upload.objects.exclude(job__state__in=Job.ACTIVE)


def _importer(upload: Upload, file: InputFile) -> running.Importer:
    campaign, by = upload.campaign, upload.person
    if campaign is None:
        plan = Plan.from_json(upload.choices["plan"]) if upload.state == State.IMPORTING else None
        studies = (kind.study_importer(file, plan, by=by) for kind in kinds.every())
        return next(filter(None, studies), None) or documents.into_new_campaign(plan, by=by)
    if upload.holds == Holds.DOCUMENTS:
        return documents.into_campaign(campaign, by=by)
    if upload.holds == Holds.VOTES:
        return votes.into_campaign(campaign, by=by)
    return kinds.of(campaign).importer(campaign, upload)


def _file(upload: Upload) -> InputFile:
    options = upload.options
    encoding = options.get("encoding") or None
    parts = groupby(upload.files.order_by("pk"), lambda part: (part.role, part.name))
    files = {role: (Path(name), b"".join(one.data for one in own)) for (role, name), own in parts}
    path, data = files.pop(MAIN)
    return InputFile(
        path,
        options.get("format") or None,
        encoding,
        sheet=options.get("sheet") or None,
        renamed=options.get("columns") or {},
        detokenize=bool(options.get("detokenize")),
        beside={role: InputFile(p, encoding=encoding, data=d) for role, (p, d) in files.items()},
        lengths=options.get("lengths") or None,
        data=data,
    )
