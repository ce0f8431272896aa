"""What a lead is shown of a file before anything of it is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from django.template.defaultfilters import pluralize

from annotation.setup.uploads import Contents, printable
from corpora.formats.chats import ChatRecord
from corpora.formats.rows import Problem
from corpora.formats.sources import SourceRecord

FIRST_ROWS = 5
MAX_COLUMNS = 30
MAX_PROBLEMS = 50
# RoBERTa takes about 490 tokens of source.
LONG_SOURCE_WORDS = 350
MEANINGS = {
    "id": "Id",
    "source": "Source",
    "summary": "Reference summary",
    "candidates": "Candidates",
    "candidate": "Candidate",
    "system": "System",
    "reference": "Reference summary",
    "dialogue": "Chat",
    "translation": "Translation",
    "translated_summary": "Translated summary",
}


@dataclass(frozen=True)
class Preview:
    counts: list[tuple[int, str]]
    columns: list[tuple[str, str]]  # each heading, and what it became if anything
    more_columns: int
    first: list[SourceRecord | ChatRecord]
    warnings: list[str]
    problems: list[Problem]
    more_problems: int


def preview(contents: Contents, clashes: Sequence[Problem] = ()) -> Preview:
    """`clashes` are rows that disagree with documents that are stored already."""
    odd = (Problem(row.place, row.cause, "kept") for row in contents.file.row_warnings)
    problems = [*contents.problems, *clashes, *odd]
    columns = contents.file.columns_found
    return Preview(
        counts=[(count, label) for count, label in _counts(contents) if count],
        columns=[
            (printable(heading), MEANINGS.get(field.partition(".")[0], ""))
            for heading, field in islice(columns.items(), MAX_COLUMNS)
        ],
        more_columns=max(len(columns) - MAX_COLUMNS, 0),
        first=contents.records[:FIRST_ROWS],
        warnings=[*sorted(contents.file.warnings), *_warnings(contents)],
        problems=[
            Problem(printable(p.place), printable(p.cause), p.outcome)
            for p in problems[:MAX_PROBLEMS]
        ],
        more_problems=max(len(problems) - MAX_PROBLEMS, 0),
    )


def _counts(contents: Contents) -> Iterator[tuple[int, str]]:
    records = contents.records
    yield len(records), ("chat" if contents.has_chats else "source") + pluralize(len(records))
    yield sum(bool(record.summary) for record in records), "with a summary"
    yield contents.with_candidates, "with candidates"
    translated = sum(isinstance(r, ChatRecord) and bool(r.translation) for r in records)
    yield translated, "with a translation"
    skipped = sum(problem.outcome == "skipped" for problem in contents.problems)
    yield skipped, f"row{pluralize(skipped)} skipped"


def _warnings(contents: Contents) -> Iterator[str]:
    sources = [record.source for record in contents.records]
    if repeats := len(sources) - len(set(sources)):
        verb = pluralize(repeats, "repeats,repeat")
        yield f"{repeats:,} of the texts {verb} an earlier one, and would be a task again"
    if contents.has_chats:
        return
    if long := sum(len(source.split()) > LONG_SOURCE_WORDS for source in sources):
        yield (
            f"{long:,} of the sources {pluralize(long, 'has,have')} over {LONG_SOURCE_WORDS} "
            "words, which may be too long for a generator"
        )
    if 0 < contents.with_candidates < len(sources):
        lacking = len(sources) - contents.with_candidates
        verb = pluralize(lacking, "has,have")
        yield f"{lacking:,} of the sources {verb} no candidates in the file"
