"""Plain text, one record a line."""

import io
from collections.abc import Iterator

from corpora.formats.delimited import is_header, read_delimited
from corpora.formats.rows import Columns, FileError, Problem, Row


def numbered_lines(text: str) -> Iterator[tuple[str, str]]:
    """(place, line) for each line that is not blank. Unlike `splitlines`, U+2028 ends no line."""
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if line.strip():
            yield f"line {number}", line


def read_lines(text: str, columns: Columns) -> Iterator[Row | Problem]:
    _, first_line = next(numbered_lines(text), ("", ""))
    # Excel's "Unicode Text" is a table in a .txt file.
    if is_header(first_line, columns):
        return read_delimited(text, columns)
    if len(columns.required) > 1:
        raise FileError(
            f"it needs the columns {', '.join(columns.required)}, and was read as plain lines; "
            "if it is a table, name its --format"
        )
    return (Row(place, {columns.required[0]: line}) for place, line in numbered_lines(text))
