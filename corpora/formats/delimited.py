"""CSV and TSV with a header, as spreadsheets and scripts write them."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice

from corpora.formats.grids import HEADER_SEARCH_ROWS, best_header, rows_under, unguarded
from corpora.formats.rows import Columns, FileError, Problem, Row, lines_of, plain_heading

# Tab is tried first, so that a file of one column keeps its commas, quoted or not.
DELIMITERS = "\t,;|"
# These mark Panch's own exports, the only files whose leading ' is a formula guard to remove.
OWN_COLUMNS = {"simulated", "signature"}
# Far above Panch's own limit, so that a long cell fails its row and not the whole file.
csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, columns: Columns) -> Iterator[Row | Problem]:
    if not text or text.isspace():
        return iter(())
    lines = list(lines_of(text, newline=""))
    header_line, delimiter, header = _find_header(lines, columns)
    rows = _checked(lines[header_line:], header_line + 1, delimiter, header)
    return rows_under(header, rows, columns)


def _checked(
    lines: list[str], first_number: int, delimiter: str, header: list[str]
) -> Iterator[tuple[str, list[str]] | Problem]:
    is_export = not OWN_COLUMNS.isdisjoint(map(plain_heading, header))
    for offset, cells in _split(lines, delimiter, len(header)):
        place = f"line {first_number + offset}"
        if cells is None:
            yield Problem(place, "a double quote is not closed, or is not doubled inside a cell")
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield Problem(
                place,
                f"{len(cells)} cells under a header of {len(header)}; "
                f"put text that holds {delimiter!r} in double quotes",
            )
        else:
            yield place, list(map(unguarded, cells)) if is_export else cells


def read_without_header(lines: list[str], names: tuple[str, ...]) -> Iterator[Row | Problem]:
    """Read tab-separated lines whose columns are `names`, in that order."""
    for index, split in _split([f"{line}\n" for line in lines], "\t", len(names)):
        cells, place = split or [], f"line {index + 1}"
        if any(cell.strip() for cell in cells[len(names) :]):
            yield Problem(place, f"{len(cells)} cells, where the other rows have {len(names)}")
        elif any(cell.strip() for cell in cells):
            yield Row(place, dict(zip(names, cells, strict=False)))


def _find_header(lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and cells."""
    readings = [
        (number, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for number, line in enumerate(islice(lines, HEADER_SEARCH_ROWS), start=1)
        for delimiter in DELIMITERS
        if line.strip()
    ]
    try:
        return readings[best_header([cells for *_, cells in readings], columns)]
    except FileError as error:
        first_line = next(line.strip() for line in lines if line.strip())
        raise FileError(f"{error}. Its first line is {first_line[:120]!r}") from error


def is_header(line: str, columns: Columns) -> bool:
    """Whether a line of a plain text file can only be the header of a table."""
    readings = [columns.match(line.split(delimiter)) for delimiter in DELIMITERS]
    by_tabs = not columns.missing(readings[0])
    return by_tabs or any(len(found) > 1 and not columns.missing(found) for found in readings)


def _split(lines: list[str], delimiter: str, width: int) -> Iterable[tuple[int, list[str] | None]]:
    """(index of its first line, cells) for each row. Cells are None if its quoting is broken."""
    if delimiter != "\t":
        return _quoted_rows(lines, delimiter)
    rows = list(_quoted_rows(lines, delimiter))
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
