"""Keep an uploaded file until its owner has looked at it and used it."""

import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Campaign, Person, Upload
from corpora.errors import Refusal
from corpora.formats.chats import ChatRecord
from corpora.formats.contents import read_contents
from corpora.formats.files import InputFile
from corpora.formats.rows import UNSTORABLE, FileError, Problem
from corpora.formats.sources import SourceRecord

# A file is imported while its uploader waits, which these keep to seconds.
MAX_BYTES = 20 * 2**20  # also once it is unpacked
MAX_LINES = 500_000
MAX_DOCUMENTS = 20_000
MAX_PARTS = 200_000  # candidates, or turns of chats
KEPT_FOR = timedelta(days=1)
KEPT_EACH = 5


@dataclass(frozen=True)
class Contents:
    file: InputFile
    records: list[SourceRecord | ChatRecord]
    problems: list[Problem]
    error: str = ""  # why the file as a whole is of no use

    @property
    def has_chats(self) -> bool:
        return any(isinstance(record, ChatRecord) for record in self.records[:1])

    @property
    def with_candidates(self) -> int:
        return sum(bool(record.candidates) for record in self.records)


@transaction.atomic
def receive(
    file: "UploadedFile[Any] | None", *, by: Person, campaign: Campaign | None = None
) -> Upload:
    if file is None:
        raise Refusal("choose a file to upload")
    if not file.size:
        raise Refusal(f"{file.name} is empty")
    if file.size > MAX_BYTES:
        raise Refusal(f"{file.name} is over the limit of {MAX_BYTES // 2**20} MiB; split it")
    older = by.uploads.order_by("-created_at").values_list("pk", flat=True)[KEPT_EACH - 1 :]
    discard(Upload.objects.filter(pk__in=list(older)))
    return by.uploads.create(campaign=campaign, name=file.name or "", data=file.read())


def read(upload: Upload) -> Contents:
    file = InputFile(
        Path(upload.name),
        upload.format or None,
        upload.encoding or None,
        data=bytes(upload.data),
        max_bytes=MAX_BYTES,
        max_lines=MAX_LINES,
    )
    try:
        records, problems = read_contents(file)
    except FileError as error:
        cause = re.sub(r"name its --(\w+)", r"choose its \1 below", str(error))
        return Contents(file, [], [], printable(cause))
    return Contents(file, records, problems, _unusable(records))


def printable(text: str) -> str:
    """A file's headings and bad rows may hold what no page can carry."""
    return UNSTORABLE.sub("\ufffd", text)


def _unusable(records: list[SourceRecord | ChatRecord]) -> str:
    if len(records) > MAX_DOCUMENTS:
        return f"it has {len(records):,} documents, and a file may have {MAX_DOCUMENTS:,}; split it"
    parts = sum(len(r.candidates) + len(getattr(r, "turns", ())) for r in records)
    if parts > MAX_PARTS:
        what = "turns and summaries" if isinstance(records[0], ChatRecord) else "candidates"
        return f"it has {parts:,} {what}, and a file may have {MAX_PARTS:,}; split it"
    return "" if records else "it holds no usable rows"


def discard(uploads: QuerySet[Upload]) -> bool:
    """Says whether there was any, so that of two requests only one uses an upload."""
    return uploads.delete()[0] > 0


def discard_old() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():  # on SQLite, even deleting nothing would wait for the write lock
        discard(old)
