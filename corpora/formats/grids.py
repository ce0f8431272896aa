"""What CSV files and workbooks share: a header somewhere near the top, and rows under it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from corpora.formats.rows import AnyColumns, Columns, FileError, Problem, Row

HEADER_SEARCH_ROWS = 30
# A spreadsheet would run such a text as a formula, so Panch's CSV files put a ' before it. A text
# with a ' there already gets another, so that removing one always restores the text.
NEEDS_GUARD = re.compile(r"'*[=+\-@\t\r]")
GUARDED_STARTS = "'=+-@\t\r"
# A number, a sentence's end or many words, also in a line that was split at the wrong delimiter.
LOOKS_LIKE_DATA = re.compile(r"\d+([.,;|]|$)|(\S+ \S+ |[a-z]+ ).*[.!]($|[,;|])|(\S+ ){12}")


def best_header(readings: Sequence[Sequence[str]], columns: Columns) -> int:
    """The index of the first row that names the most fields. Titles may precede the header."""
    if isinstance(columns, AnyColumns):
        return _likely_header(readings)
    matches = [columns.match(cells) for cells in readings]
    usable = [at for at, found in enumerate(matches) if not columns.missing(found)]
    if not usable:
        raise FileError(columns.missing(max(matches, key=len, default={})))
    return max(usable, key=lambda at: len(matches[at]))


def _likely_header(readings: Sequence[Sequence[str]]) -> int:
    """When no heading is known: the row with the most filled cells above the data."""
    best, most = 0, 0
    for at, cells in enumerate(readings):
        filled = [cell.strip()[:500] for cell in cells if cell.strip()]
        if any(map(LOOKS_LIKE_DATA.match, filled)):
            if most > 1:
                break
        elif len(filled) > most:
            best, most = at, len(filled)
    return best


def rows_under(
    header: Sequence[str],
    rows: Iterable[tuple[str, list[str]] | Problem],
    columns: Columns,
    *,
    warnings: tuple[str, ...] = (),
) -> Iterator[Row | Problem]:
    """Name the cells of each (place, cells) row. Skip empty rows and repeats of the header."""
    found, headings = columns.match(header), tuple(header)
    for row in rows:
        if isinstance(row, Problem):
            yield row
            continue
        place, cells = row
        if any(map(str.strip, cells)) and cells != header:
            named = {name: cells[i] for name, i in found.items() if i < len(cells)}
            yield Row(place, named, warnings, headings)


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and NEEDS_GUARD.match(cell) else cell
