"""JSON and JSON Lines."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress

from corpora.formats import label_studio, limits
from corpora.formats.lines import numbered_lines
from corpora.formats.rows import Columns, FileError, Problem, Row
from corpora.formats.text import Text

# Numbers stay as they were written, so the id 1.10 is not 1.1. NaN is how pandas writes a gap.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
LITERAL_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
TOO_DEEP = f"the JSON is nested too deeply; the limit is {limits.NESTING} levels"


def read_json_lines(text: Text, columns: Columns) -> Iterator[Row | Problem]:
    if text.first_character() == "[":  # plain JSON under the wrong ending
        yield from read_json(text, columns)
        return
    for numbered in numbered_lines(text):
        if isinstance(numbered, Problem):
            yield numbered
            continue
        place, line = numbered
        try:
            yield row_of(place, _decode(line, columns), columns)
        except json.JSONDecodeError as error:
            yield Problem(place, f"not valid JSON: {error.msg} (character {error.pos + 1})")
        except RecursionError:
            yield Problem(place, TOO_DEEP)


def read_json(text: Text, columns: Columns) -> Iterator[Row | Problem]:
    try:
        value = _decode(text.read(), columns)
    except json.JSONDecodeError as error:
        # The datasets library writes JSON Lines under the name .json.
        if error.msg == "Extra data" and text.first_character() == "{":
            return read_json_lines(text, columns)
        found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        cause = f"{error.msg}, at {found!r}" if found else "it ends too early"
        raise FileError(f"line {error.lineno}: not valid JSON: {cause}") from error
    except RecursionError as error:
        raise FileError(TOO_DEEP) from error
    limits.check_rows(len(records := _records(value, columns)))
    if label_studio.is_export(records):
        return (row_of(*flat, columns) for flat in label_studio.flattened(records, columns))
    if len(columns.required) == 1:
        heading = columns.headings[columns.required[0]][0]
        records = [{heading: r} if isinstance(r, str) else r for r in records]
    return (row_of(f"record {n}", record, columns) for n, record in enumerate(records, start=1))


def value_in_cell(cell: str) -> object:
    """Parse a table's cell as JSON or as a Python literal. None if it is neither."""
    with suppress(json.JSONDecodeError, RecursionError):
        return DECODER.decode(cell)
    with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return ast.literal_eval(cell)  # as pandas writes a list
    return None


def _decode(text: str, columns: Columns) -> object:
    return (DECODER if columns.nan_is_gap else LITERAL_DECODER).decode(text)


def _records(value: object, columns: Columns) -> list[object]:
    """A list of records, one record, or a list under some key, as in {"data": [...]}."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        lists = [inner for inner in value.values() if isinstance(inner, list)]
        is_one_record = len(value) > limits.COLUMNS or not columns.missing(columns.match(value))
        if len(lists) == 1 and not is_one_record:
            return lists[0]
    return [value]


def row_of(place: str, record: object, columns: Columns) -> Row | Problem:
    if not isinstance(record, dict):
        return Problem(place, "not a JSON object")
    if len(record) > limits.COLUMNS:
        return Problem(place, limits.TOO_WIDE)
    if limits.is_too_deep(record):
        return Problem(place, TOO_DEEP)
    try:
        found = columns.match(record)
    except FileError as error:
        return Problem(place, str(error))
    values = list(record.values())
    if missing := columns.missing(found):
        own_id = values[found["id"]] if "id" in found else None
        return Problem(place, f"{missing}, for the id {own_id!r:.200}" if own_id else missing)
    cells = {name: values[index] for name, index in found.items()}
    return Row(place, cells, headings=tuple(record))
