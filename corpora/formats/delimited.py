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
    for number, cells in _split(lines[header_line:], delimiter, first_number=header_line + 1):
        place = f"line {number}"
        if not any(cell.strip() for cell in cells) or cells == header:
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            yield Problem(
                place,
                f"{len(cells)} cells under a header of {len(header)}; "
                f"put text that holds {delimiter!r} in double quotes",
            )
        else:
            yield Row(place, {name: cells[i] for name, i in found.items() if i < len(cells)})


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


def _split(lines: list[str], delimiter: str, first_number: int) -> list[tuple[int, list[str]]]:
    """(line number, cells) for each row. A quoted cell may span lines."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    rows, number = [], first_number
    try:
        for cells in reader:
            rows.append((number, cells))
            number = first_number + reader.line_num
    except csv.Error as error:
        if delimiter != "\t":
            raise FileError(
                f"line {number}: a double quote is not closed, or is not doubled inside a cell"
            ) from error
        # Scripts write TSV with no quoting at all, so a quotation mark there is just text.
        unquoted = csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
        return list(enumerate(unquoted, start=first_number))
    return rows
