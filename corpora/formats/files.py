"""Open a file, and hand it to the reader for its format."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from corpora.formats import damage, limits
from corpora.formats.delimited import read_delimited
from corpora.formats.json_rows import read_json, read_json_lines
from corpora.formats.lines import read_beside, read_lines
from corpora.formats.parquet import read_parquet
from corpora.formats.rows import (
    OTHER,
    AnyColumns,
    Columns,
    FileError,
    Problem,
    Record,
    Row,
    RowError,
    lines_of,
    plain_heading,
    split_problems,
)
from corpora.formats.workbooks import Workbook

# Without this list, charset-normalizer guesses wrong code pages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
AS_CP1252 = "it is read as cp1252; if letters look wrong, name its --encoding"
TEXT_READERS = {
    "text": read_lines,
    "csv": read_delimited,
    "tsv": read_delimited,
    "json": read_json,
    "jsonl": read_json_lines,
    "ndjson": read_json_lines,
}
FORMATS = (*TEXT_READERS, "xlsx", "parquet")
OTHER_ENDINGS = {"xlsm": "xlsx", "pq": "parquet"}
NOT_READ = {
    *("xlsb", "xls", "ods", "numbers", "zip", "arrow", "feather", "bz2", "xz", "tar", "tgz"),
    *("docx", "doc", "odt", "rtf", "pdf", "png", "jpg", "jpeg"),
}


def without_endings(file_name: str) -> str:
    """t5-v1.1 for t5-v1.1.csv.gz. Other dots are part of the name."""
    endings = "|".join((*FORMATS, *OTHER_ENDINGS, "txt"))
    return re.sub(rf"(?i)(?<=.)(\.({endings}))?(\.gz)?$", "", file_name)


@dataclass(frozen=True)
class InputFile:
    path: Path
    format: str | None = None  # by default, from the file's ending
    encoding: str | None = None
    sheet: str | None = None  # by default, a workbook's first that has the columns
    # Columns to read as if they had another heading. An empty one leaves the column out.
    renamed: Mapping[str, str] = field(default_factory=dict)
    detokenize: bool = False
    # Files whose lines go with this one's: `summaries`, `candidates` and `verdicts`.
    beside: Mapping[str, "InputFile"] = field(default_factory=dict)
    lengths: Sequence[int] | None = None  # of each source's line-aligned candidates
    data: bytes | None = field(default=None, repr=False)  # an upload; `path` is only its name
    max_bytes: int = limits.UNPACKED_BYTES

    # Reading fills these.
    warnings: set[str] = field(default_factory=set)  # about the whole file
    row_warnings: list[Problem] = field(default_factory=list)  # odd rows that were still read
    columns_found: dict[str, str] = field(default_factory=dict)  # each heading's field, if any

    def rows(self, columns: Columns) -> Iterator[Row | Problem]:
        columns, format = replace(columns, renamed=self.renamed), self.read_as
        if self.beside:
            return read_beside(self.aligned_lines(), columns)
        if format == "xlsx":
            return self._workbook.rows(columns, self.sheet)
        if self.sheet:
            raise FileError("it is no workbook, so leave out its --sheet")
        if format == "parquet":
            return read_parquet(self._bytes(), columns, self.max_bytes)
        return TEXT_READERS[format](self._text, columns)

    def records(
        self, columns: Columns, convert: Callable[[Row], Record]
    ) -> Iterator[Record | Problem]:
        """One record or one problem for each row."""
        headings: tuple[str, ...] = ()
        named = replace(columns, renamed=self.renamed)
        for row in self.rows(columns):
            if isinstance(row, Problem):
                yield row
                continue
            self.warnings.update(row.warnings)
            if row.headings != headings:
                headings = row.headings
                self.warnings.update(named.ambiguities(headings))
                fields = {index: name for name, index in named.match(headings).items()}
                for index, heading in enumerate(headings):
                    self.columns_found.setdefault(heading, fields.get(index, ""))
            try:
                self.check_encoding(row)
                yield convert(row)
            except RowError as error:
                yield Problem(row.place, str(error))

    def table(self, columns: Columns) -> tuple[list[Row], list[Problem]]:
        """Every row at once, for a reader that must see whole columns before it converts any."""
        return split_problems(self.records(columns, lambda row: row))

    def check_encoding(self, row: Row) -> None:
        """Reject a row that the fallback to cp1252 garbled. One stray byte causes that fallback."""
        for name, cell in row.cells.items() if AS_CP1252 in self.warnings else ():
            texts = [] if name.startswith(OTHER) else damage.texts_in(cell)
            garbled = f"the {name.partition('.')[0]} would be garbled"
            if any(map(damage.was_utf8, texts)):
                raise RowError(
                    f"{garbled}, since it is UTF-8 and other lines are not; "
                    "to find those, name its --encoding as utf-8"
                )
            if any(map(damage.was_another_script, texts)):
                raise RowError(f"{garbled}, since the file is not cp1252; name its --encoding")

    def headings(self) -> tuple[str, ...]:
        """A best guess at the headings of a file whose columns Panch does not recognise."""
        with suppress(FileError):
            if self.read_as != "text" or "\t" in self._text[:1000]:
                for row in islice(replace(self, renamed={}).rows(AnyColumns({}, ())), 30):
                    if isinstance(row, Row):
                        return row.headings
        return ()

    def is_within(self, size: int, rows: int) -> bool:
        """Whether the file is small enough to read quickly, or fails before that matters."""
        try:
            read = replace(self, max_bytes=size).rows(AnyColumns({}, ()))
            return next(islice(read, rows, None), None) is None
        except FileError as error:
            return not isinstance(error, limits.TooLarge)

    def check_renamed(self) -> None:
        """Call after reading. A mistyped --column is an error, not a column that is absent."""
        found = {plain_heading(heading): name for heading, name in self.columns_found.items()}
        for heading, name in self.renamed.items():
            if plain_heading(heading) not in found:
                known = ", ".join(f"{one!r:.40}" for one in list(self.columns_found)[:20])
                raise FileError(f"no column is named {heading!r:.80}; it has {known or 'none'}")
            if name and not found[plain_heading(heading)]:
                raise FileError(f"{heading!r:.80} cannot be read as {name!r:.80} in this file")

    def lines(self) -> list[str]:
        """Every line up to the last with text. Blank ones are kept, since files align by line."""
        return [line.rstrip("\n") for line in lines_of(self._text.rstrip())]

    def aligned_lines(self) -> dict[str, list[str]]:
        """The lines of this file, under `sources`, and of each file in `beside`."""
        columns = {"sources": self.lines()}
        for role, other in self.beside.items():
            try:
                columns[role] = replace(other, warnings=self.warnings).lines()
            except FileError as error:
                raise FileError(f"{other.path.name}: {error}") from error
        if len(set(map(len, columns.values()))) > 1:
            pairs = zip((self, *self.beside.values()), columns.values(), strict=True)
            counts = ", ".join(f"{file.path.name} has {len(lines):,}" for file, lines in pairs)
            raise FileError(f"the files must have as many lines each, but {counts}")
        return columns

    def forget(self) -> None:
        """Free the memory that reading took. It can still be read again."""
        for name in ("_text", "_workbook"):
            vars(self).pop(name, None)

    @property
    def read_as(self) -> str:
        ending = Path(self.path.name.lower().removesuffix(".gz")).suffix.lstrip(".")
        if not self.format and ending in NOT_READ:
            raise FileError(f"Panch does not read .{ending} files; save it as xlsx, CSV or JSON")
        named = self.format or OTHER_ENDINGS.get(ending, ending)
        return named if named in FORMATS else "text"

    def _bytes(self) -> bytes:
        try:
            with self.path.open("rb") if self.data is None else io.BytesIO(self.data) as raw:
                stream = gzip.GzipFile(fileobj=raw) if self.path.suffix.lower() == ".gz" else raw
                data = stream.read(self.max_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise FileError(getattr(error, "strerror", None) or str(error)) from error
        limits.check_size(len(data), self.max_bytes)
        return data

    @cached_property
    def _workbook(self) -> Workbook:
        return Workbook(self._bytes(), self.max_bytes)

    @cached_property
    def _text(self) -> str:
        data = self._bytes()
        limits.check_rows(max(data.count(b"\n"), data.count(b"\r")))
        # Read as cp1252, a byte-order mark would spoil the first heading.
        if encoding := self.encoding or ("utf-8" if data.startswith(BOM_UTF8) else None):
            try:
                return data.decode(encoding).removeprefix("\ufeff")
            except UnicodeDecodeError as error:
                line = data.count(b"\n", 0, error.start) + 1
                raise FileError(f"cannot read it as {encoding}: line {line}: {error}") from error
            except (LookupError, UnicodeError) as error:
                raise FileError(f"cannot read it as {encoding}: {error}") from error
        # On a sample longer than one character, charset-normalizer may prefer cp1252 to UTF-8.
        decoded = from_bytes(
            data, steps=1, chunk_size=1, cp_isolation=ENCODINGS, preemptive_behaviour=False
        ).best()
        if decoded is None:
            raise FileError("it is not UTF-8, UTF-16 or cp1252 text; name its --encoding")
        if decoded.encoding == "cp1252":
            self.warnings.add(AS_CP1252)
        return str(decoded)
