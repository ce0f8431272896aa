"""The shapes that an export takes: a table, a text, or a folder of texts."""

import io
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from annotation.exhibits.escaping import csv_line
from annotation.models import Campaign
from annotation.stats.splits import DEFAULT_SHARES, Shares

Row = Mapping[str, object]

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
    "conll": "text/plain; charset=utf-8",
    "zip": "application/zip",
}


@dataclass(frozen=True)
class Options:
    pseudonyms: bool = False
    include_unreviewed: bool = False
    seed: int = 0
    shares: Shares = DEFAULT_SHARES

    def names(self, campaign: Campaign) -> dict[int, str]:
        """What to call each member, by id."""
        members = campaign.members.select_related("person")
        return {m.pk: m.pseudonym if self.pseudonyms else m.name for m in members}


@dataclass(frozen=True)
class Table:
    formats: ClassVar = ("csv", "jsonl")
    columns: tuple[str, ...]
    rows: Callable[[Campaign, Options], Iterator[Row]]

    def lines(
        self, campaign: Campaign, format: str, *, is_file: bool = False, **options: Any
    ) -> Iterator[str]:
        rows = self.rows(campaign, Options(**options))
        if format == "jsonl":
            yield from map(json_line, rows)
            return
        # Without a byte-order mark Excel garbles UTF-8. In a pipe, it would be in the way.
        yield ("\ufeff" if is_file else "") + csv_line(self.columns)
        yield from (csv_line(_cell(row[column]) for column in self.columns) for row in rows)


@dataclass(frozen=True)
class Text:
    formats: tuple[str]
    write: Callable[[Campaign, Options], Iterator[str]]

    def lines(
        self, campaign: Campaign, format: str, *, is_file: bool = False, **options: Any
    ) -> Iterator[str]:
        return self.write(campaign, Options(**options))


@dataclass(frozen=True)
class Folder:
    formats: ClassVar = ("zip",)
    write: Callable[[Campaign, Options], Mapping[str, str]]

    def files(self, campaign: Campaign, **options: Any) -> Mapping[str, str]:
        """Each file's text, by its path in the folder."""
        return self.write(campaign, Options(**options))


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value


def zipped(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            entry = ZipInfo(path)  # undated, so that the same files give the same bytes
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, ZIP_DEFLATED)
    return buffer.getvalue()


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Valid in JSON, but readers that use `str.splitlines` would break the line there.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}) + "\n"
