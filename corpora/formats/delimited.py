"""CSV and TSV with a header, as spreadsheets and scripts write them."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from corpora.formats.rows import Columns, FileError, Problem, Row

# Tabs come first: a lone column then keeps its commas, quoted or not.
DELIMITERS = "\t,;|"
HEADER_SEARCH_LINES = 30
# Beyond any text that Panch takes, so that a long cell fails its own row and not the whole file.
csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, columns: Columns) -> Iterator[Row | Problem]:
    lines = io.StringIO(text, newline="").readlines()
    if not text.strip():
        return
    header_line, delimiter, header = _find_header(lines, columns)
    found = columns.match(header)
    rows = _split(lines[header_line:], delimiter, len(header))
    rivals, headings = columns.rivals(header), tuple(header)
    for offset, cells in rows:
        place = f"line {header_line + 1 + offset}"
        if cells is None:
            yield Problem(place, "a double quote is not closed, or is not doubled inside a cell")
        elif not any(cell.strip() for cell in cells) or cells == header:
            continue
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield Problem(
                place,
                f"{len(cells)} cells under a header of {len(header)}; "
                f"put text that holds {delimiter!r} in double quotes",
            )
        else:
            named = {name: cells[i] for name, i in found.items() if i < len(cells)}
            yield Row(place, named, rivals, headings)


def read_without_header(lines: list[str], names: tuple[str, ...]) -> Iterator[Row | Problem]:
    """Tab-separated cells that are known by their order alone."""
    for index, split in _split([f"{line}\n" for line in lines], "\t", len(names)):
        cells, place = split or [], f"line {index + 1}"
        if any(cell.strip() for cell in cells[len(names) :]):
            yield Problem(place, f"{len(cells)} cells, where the other rows have {len(names)}")
        elif any(cell.strip() for cell in cells):
            yield Row(place, dict(zip(names, cells, strict=False)))


def _find_header(lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The line and delimiter that name the most fields. Titles may stand above the header."""
    readings = [
        (number, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for number, line in enumerate(islice(lines, HEADER_SEARCH_LINES), start=1)
        for delimiter in DELIMITERS
        if line.strip()
    ]
    headers = [reading for reading in readings if not columns.missing(columns.match(reading[2]))]
    if not headers:
        nearest = max((columns.match(cells) for *_, cells in readings), key=len, default={})
        first_line = next(line.strip() for line in lines if line.strip())
        raise FileError(f"{columns.missing(nearest)}. Its first line is {first_line[:120]!r}")
    return max(headers, key=lambda reading: len(columns.match(reading[2])))


def is_header(line: str, columns: Columns) -> bool:
    """Whether a line of a plain text file can only be the header of a table."""
    readings = [columns.match(line.split(delimiter)) for delimiter in DELIMITERS]
    by_tabs = not columns.missing(readings[0])
    return by_tabs or any(len(found) > 1 and not columns.missing(found) for found in readings)


def _split(lines: list[str], delimiter: str, width: int) -> list[tuple[int, list[str] | None]]:
    """(index of its first line, cells) for each row. Cells are None if its quoting is broken."""
    rows = list(_quoted_rows(lines, delimiter))
    if delimiter != "\t":
        return rows
    # Scripts write TSV with no quoting at all, so a quotation mark there may be just text.
    plain = [line.rstrip("\r\n").split("\t") for line in lines]
    if width == 1:
        return [(index, cells or plain[index]) for index, cells in rows]
    is_broken = any(cells is None for _, cells in rows)
    lines_are_rows = all(len(cells) == width for cells in plain if cells != [""])
    is_unquoted = is_broken or (lines_are_rows and len(rows) < len(lines))
    return list(enumerate(plain)) if is_unquoted else rows


def _quoted_rows(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    start = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            yield start, next(reader)
            start += reader.line_num  # a quoted cell may span lines
        except csv.Error:
            yield start, None
            start += 1
