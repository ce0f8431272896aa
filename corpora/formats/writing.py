"""Write rows as CSV, a workbook, JSON Lines or Parquet, so that the readers get them back."""

import csv
import io
import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from tempfile import gettempdir
from types import SimpleNamespace
from typing import Any

from corpora import disk
from corpora.errors import Refusal
from corpora.formats.grids import GUARDED_STARTS, NEEDS_GUARD
from corpora.formats.labels import number
from corpora.formats.limits import CELL_LENGTH

Row = Mapping[str, object]
# Each column's type: str, int, float or bool, [type] for a list, or such a mapping for an object.
Types = Mapping[str, Any]

ROWS_AT_ONCE = 1000
CELL_MARKUP_BYTES, SHEET_MARKUP_BYTES = 60, 2**16
PARQUET_GROUP_ROWS = 20_000
MAX_SHEET_ROWS = 1_048_575  # Excel's own
TRUTH_VALUES = {True: "true", False: "false", None: None}
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# Valid in JSON, but readers that use `str.splitlines` would break the line there.
LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_RETURN_LINE = SimpleNamespace(write=str)  # as a file, it makes `writerow` return the line


def json_line(record: object) -> str:
    line = _as_json(record)
    if not line.isascii():
        line = LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    return line + "\n"


def csv_line(values: Iterable[object], *, guard_numbers: bool = True, end: str = "\r\n") -> str:
    """Text that a spreadsheet would run gets a ' before it. "-1" does only with `guard_numbers`."""
    cells = (
        value if not guard_numbers and number(str(value)) is not None else _csv_cell(value)
        for value in values
    )
    return str(csv.writer(_RETURN_LINE).writerow(cells)).removesuffix("\r\n") + end


def csv_lines(columns: Types, rows: Iterable[Row], *, for_excel: bool) -> Iterator[str]:
    # Without a byte-order mark Excel garbles UTF-8. In a pipe, it would be in the way.
    yield ("\ufeff" if for_excel else "") + csv_line(columns)
    line = csv.writer(_RETURN_LINE).writerow
    # Convert by each column's declared type. Testing every cell's type would take most of the time.
    texts = [at for at, type in enumerate(columns.values()) if type is str]
    answers = [at for at, type in enumerate(columns.values()) if type is bool]
    lists = [at for at, type in enumerate(columns.values()) if isinstance(type, list)]
    for row in rows:
        cells: list[Any] = [row[name] for name in columns]
        for at in texts:
            if (text := cells[at]) and text[0] in GUARDED_STARTS:
                cells[at] = _csv_cell(text)
        for at in answers:
            cells[at] = TRUTH_VALUES[cells[at]]
        for at in lists:
            cells[at] = _csv_cell(cells[at])
        yield line(cells)


def encoded(lines: Iterator[str]) -> Iterator[bytes]:
    while chunk := "".join(islice(lines, ROWS_AT_ONCE)):
        yield chunk.encode()


def workbook(columns: Types, rows: Iterable[Row], max_rows: int) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    # Read all rows first: that is quick beside writing them, so too large a table fails early.
    # It also ends their query before a long cell is refused.
    read = list(islice(rows, max_rows + 1))
    values = [[_sheet_value(row[name]) for name in columns] for row in read]
    if len(values) > max_rows:
        raise Refusal(f"the table has over {max_rows:,} rows; export it as CSV or Parquet")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Panch")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if isinstance(value, float) and float(f"{value:.16g}") != value:
            number = WriteOnlyCell(sheet, repr(value))  # openpyxl would write only 16 digits
            number.data_type = "n"
            return number
        if not (isinstance(value, str) and value.startswith(tuple("=+-@#'"))):
            return value
        text = WriteOnlyCell(sheet, value)
        # Not a formula or an error, also after someone has edited it.
        text.data_type, text.quotePrefix = "s", True
        return text

    with disk.writing(disk.TEMPORARY_FOLDER):
        _check_room_for(values)
        try:
            sheet.append(list(columns))
            for row in values:
                sheet.append(list(map(cell, row)))
            book.save(buffer := io.BytesIO())
        except Exception:
            with suppress(Exception):  # left open, it would print a traceback when it is collected
                sheet.close()
            raise
    return buffer.getvalue()


def _check_room_for(values: list[list[object]]) -> None:
    """openpyxl writes to a temporary file, which after a failure stays until the process ends."""
    size = sum(CELL_MARKUP_BYTES * len(row) + len(repr(row).encode()) for row in values)
    if shutil.disk_usage(gettempdir()).free < size + SHEET_MARKUP_BYTES:
        raise disk.DiskFull(disk.TEMPORARY_FOLDER)


def parquet(columns: Types, rows: Iterator[Row]) -> Iterator[bytes]:
    writer = ParquetWriter(columns, sink := _StreamBuffer())
    while batch := list(islice(rows, PARQUET_GROUP_ROWS)):
        writer.write(batch)
        yield sink.take()
    writer.close()
    yield sink.take()


class ParquetWriter:
    """The types are declared, so a column that is empty throughout still has its own."""

    def __init__(self, columns: Types, sink: Any) -> None:
        import pyarrow.parquet  # here, since most processes never need its memory

        self.arrow = pyarrow
        self.schema = pyarrow.schema(self._type(columns).fields)
        self.writer = pyarrow.parquet.ParquetWriter(sink, self.schema, compression="zstd")
        self.close = self.writer.close

    def write(self, rows: list[Row]) -> None:
        self.writer.write_table(self.arrow.Table.from_pylist(rows, self.schema))

    def _type(self, described: Any) -> Any:
        if isinstance(described, list):
            return self.arrow.list_(self._type(described[0]))
        if isinstance(described, Mapping):
            return self.arrow.struct({name: self._type(one) for name, one in described.items()})
        names = {str: "string", int: "int64", float: "double", bool: "bool"}
        return self.arrow.type_for_alias(names[described])


class _StreamBuffer(io.BytesIO):
    """A buffer that `take` empties. That is safe, since Arrow counts the file's offsets itself."""

    def take(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if NEEDS_GUARD.match(value) else value
    if value is True or value is False:
        return TRUTH_VALUES[value]
    return _as_json(value) if isinstance(value, list) else value


def _sheet_value(value: object) -> object:
    if isinstance(value, list):
        value = _as_json(value)
    if not isinstance(value, str):
        return value
    text = NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > CELL_LENGTH:
        raise Refusal(
            f"a cell has {len(text):,} characters, and Excel takes {CELL_LENGTH:,}; "
            "export the table as CSV or Parquet"
        )
    return text
