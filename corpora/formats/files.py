"""Open a file, and hand its text to the reader for its format."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes

from corpora.formats.delimited import read_delimited
from corpora.formats.json_rows import read_json, read_json_lines
from corpora.formats.lines import read_lines
from corpora.formats.rows import Columns, FileError, Problem, Row, RowError

Record = TypeVar("Record")

MAX_BYTES = 2**30
# Left free, charset-normalizer guesses wrong code pages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
READERS = {
    "text": read_lines,
    "csv": read_delimited,
    "tsv": read_delimited,
    "json": read_json,
    "jsonl": read_json_lines,
    "ndjson": read_json_lines,
}
NOT_TEXT = {
    *("xlsx", "xlsm", "xlsb", "xls", "ods", "numbers", "parquet", "zip"),
    *("docx", "doc", "odt", "rtf", "pdf", "png", "jpg", "jpeg"),
}


@dataclass(frozen=True)
class InputFile:
    path: Path
    format: str | None = None  # by default, from the file's ending
    encoding: str | None = None
    warnings: set[str] = field(default_factory=set)  # about the whole file, filled by reading
    row_warnings: list[Problem] = field(default_factory=list)  # odd rows that were still read
    # Each heading, and the field that it was read as, if any. Also filled by reading.
    columns_found: dict[str, str] = field(default_factory=dict)
    data: bytes | None = field(default=None, repr=False)  # an upload's, whose path is only a name
    max_bytes: int = MAX_BYTES
    max_lines: int | None = None

    def rows(self, columns: Columns) -> Iterator[Row | Problem]:
        ending = self._ending
        if not self.format and ending in NOT_TEXT:
            raise FileError(f"Panch does not read .{ending} files; save it as CSV or JSON Lines")
        reader = READERS.get(self.format or ending, read_lines)
        return reader(self._text, columns)

    def records(
        self, columns: Columns, convert: Callable[[Row], Record]
    ) -> Iterator[Record | Problem]:
        """One record or one problem for each row."""
        headings: tuple[str, ...] = ()
        for row in self.rows(columns):
            if isinstance(row, Problem):
                yield row
                continue
            self.warnings.update(row.warnings)
            if row.headings != headings:
                headings = row.headings
                fields = {index: name for name, index in columns.match(headings).items()}
                for index, heading in enumerate(headings):
                    self.columns_found.setdefault(heading, fields.get(index, ""))
            try:
                yield convert(row)
            except RowError as error:
                yield Problem(row.place, str(error))

    def lines(self) -> list[str]:
        """Blank ones too, up to the last that is not, for files that align by line."""
        return [line.rstrip("\n") for line in io.StringIO(self._text.rstrip(), newline=None)]

    def is_read_as(self, *formats: str) -> bool:
        named = self.format or self._ending
        return named not in NOT_TEXT and (named if named in READERS else "text") in formats

    @property
    def _ending(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix.lstrip(".")

    def _bytes(self) -> bytes:
        try:
            with self.path.open("rb") if self.data is None else io.BytesIO(self.data) as raw:
                stream = gzip.GzipFile(fileobj=raw) if self.path.suffix.lower() == ".gz" else raw
                data = stream.read(self.max_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise FileError(getattr(error, "strerror", None) or str(error)) from error
        if len(data) > self.max_bytes:
            raise FileError(f"it holds over {self.max_bytes // 2**20:,} MiB; split it")
        if self.max_lines and max(data.count(b"\n"), data.count(b"\r")) > self.max_lines:
            raise FileError(f"it has over {self.max_lines:,} lines; split it")
        return data

    @cached_property
    def _text(self) -> str:
        data = self._bytes()
        if self.encoding:
            try:
                return data.decode(self.encoding).removeprefix("\ufeff")
            except (LookupError, UnicodeError) as error:
                raise FileError(f"cannot read it as {self.encoding}: {error}") from error
        # Given more than one character to judge by, it may prefer cp1252 to valid UTF-8.
        decoded = from_bytes(
            data, steps=1, chunk_size=1, cp_isolation=ENCODINGS, preemptive_behaviour=False
        ).best()
        if decoded is None:
            raise FileError("it is not UTF-8, UTF-16 or cp1252 text; name its --encoding")
        if decoded.encoding == "cp1252":
            self.warnings.add("it is read as cp1252; if letters look wrong, name its --encoding")
        return str(decoded)
