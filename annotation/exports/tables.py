"""The shapes that an export takes: a table, a text file, or a folder of text files."""

import io
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from annotation.models import Campaign
from annotation.stats.splits import DEFAULT_SHARES, Shares
from corpora.formats import writing
from corpora.formats.writing import Row, Types

__all__ = ["MEDIA_TYPES", "Folder", "Options", "Row", "Table", "Text", "zipped"]

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl; charset=utf-8",
    "parquet": "application/vnd.apache.parquet",
    "conll": "text/plain; charset=utf-8",
    "zip": "application/zip",
}


@dataclass(frozen=True)
class Options:
    pseudonyms: bool = True
    include_unreviewed: bool = False
    seed: int = 0
    shares: Shares = DEFAULT_SHARES
    max_sheet_rows: int = writing.MAX_SHEET_ROWS

    def names(self, campaign: Campaign) -> dict[int, str]:
        """What to call each member, by id."""
        members = campaign.members.select_related("person")
        return {m.pk: m.pseudonym if self.pseudonyms else m.name for m in members}


@dataclass(frozen=True)
class Table:
    formats: ClassVar = ("csv", "xlsx", "jsonl", "parquet")
    columns: Types
    rows: Callable[[Campaign, Options], Iterator[Row]]

    def changed(self, change: Callable[[Row], Row], columns: Types | None = None) -> "Table":
        """This table with each row passed through `change`."""
        return Table(columns or self.columns, lambda *given: map(change, self.rows(*given)))

    def lines(
        self, campaign: Campaign, format: str, *, is_file: bool = False, **options: Any
    ) -> Iterator[str]:
        """As CSV or JSON Lines."""
        rows = self.rows(campaign, Options(**options))
        if format == "jsonl":
            return map(writing.json_line, rows)
        return writing.csv_lines(self.columns, rows, for_excel=is_file)

    def chunks(self, campaign: Campaign, format: str, **options: Any) -> Iterator[bytes]:
        """The file's bytes. All formats but xlsx are streamed as the rows are read."""
        if format not in ("xlsx", "parquet"):
            return writing.encoded(self.lines(campaign, format, is_file=True, **options))
        rows = self.rows(campaign, chosen := Options(**options))
        if format == "xlsx":
            return iter([writing.workbook(self.columns, rows, chosen.max_sheet_rows)])
        return writing.parquet(self.columns, rows)


@dataclass(frozen=True)
class Text:
    formats: tuple[str]
    write: Callable[[Campaign, Options], Iterator[str]]

    def lines(self, campaign: Campaign, format: str, **options: Any) -> Iterator[str]:
        return self.write(campaign, Options(**options))

    def chunks(self, campaign: Campaign, format: str, **options: Any) -> Iterator[bytes]:
        return writing.encoded(self.lines(campaign, format, **options))


@dataclass(frozen=True)
class Folder:
    formats: ClassVar = ("zip",)
    write: Callable[[Campaign, Options], Mapping[str, str]]

    def files(self, campaign: Campaign, **options: Any) -> Mapping[str, str]:
        """Each file's text, by its path in the folder."""
        return self.write(campaign, Options(**options))

    def chunks(self, campaign: Campaign, format: str, **options: Any) -> Iterator[bytes]:
        return iter([zipped(self.files(campaign, **options))])


def zipped(files: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            entry = ZipInfo(path)  # undated, so that the same files give the same bytes
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, ZIP_DEFLATED)
    return buffer.getvalue()
