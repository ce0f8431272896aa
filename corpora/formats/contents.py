"""Tell by its columns whether a file holds sentences or chats."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from corpora.formats import chats, sources
from corpora.formats.chats import ChatRecord
from corpora.formats.files import InputFile
from corpora.formats.rows import Columns, FileError, Problem, Row
from corpora.formats.sources import SourceRecord

ROWS_TO_LOOK_AT = 30
_SOURCE, _DIALOGUE = sources.COLUMNS.headings["source"], chats.COLUMNS.headings["dialogue"]
EITHER = Columns(
    headings={
        "id": chats.COLUMNS.headings["id"],
        "source or dialogue": (*_SOURCE, *_DIALOGUE),
        "source": _SOURCE,
        "dialogue": _DIALOGUE,
    },
    required=("source or dialogue",),
)


def read_contents(file: InputFile) -> tuple[list[SourceRecord | ChatRecord], list[Problem]]:
    """All sentences or all chats."""
    rows = _first_rows(file)
    if not rows:  # neither, so the problems name the columns of both
        return [], [row for row in file.rows(EITHER) if isinstance(row, Problem)]
    reader = chats.read_chats if any(map(_is_chat, rows)) else sources.read_sources
    records, problems = reader(file)
    return list(records), problems


def read_sentences(file: InputFile) -> tuple[list[SourceRecord], list[Problem]]:
    if any(map(_is_chat, _first_rows(file))):
        raise FileError("it holds chats, and this command takes sentences")
    return sources.read_sources(file)


def read_with_originals(file: InputFile) -> tuple[list[SourceRecord], list[Problem]]:
    records, problems = read_sentences(file)
    lines = dict(enumerate(file.lines(), start=1))
    for at, record in enumerate(records):
        unit, number = record.place.split()
        with suppress(ValueError, TypeError, KeyError):  # it is not a record on one line
            original = json.loads(lines[int(number)] if unit == "line" else "")
            if len(original["candidates"]) == len(record.candidates):
                records[at] = replace(record, original=original)
    return records, problems


def _first_rows(file: InputFile) -> list[Row]:
    rows = (row for row in file.rows(EITHER) if isinstance(row, Row))
    return list(islice(rows, ROWS_TO_LOOK_AT))


def _is_chat(row: Row) -> bool:
    if "source" not in row.cells:
        return "dialogue" in row.cells
    # Beside a source, a column named `conversation` or `turns` may hold only a number.
    dialogue = row.cells.get("dialogue")
    return isinstance(dialogue, list) or (isinstance(dialogue, str) and ": " in dialogue)
