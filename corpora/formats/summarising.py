"""A summariser's inputs and targets for one direction, from chats or from plain sources."""

from dataclasses import dataclass

from corpora.formats.chats import ChatRecord
from corpora.formats.contents import read_contents
from corpora.formats.files import InputFile
from corpora.formats.rows import FileError, Problem
from corpora.formats.sources import SourceRecord
from corpora.formats.turns import dialogue_text


@dataclass(frozen=True)
class SummaryExample:
    place: str
    id: str
    source: str
    summary: str  # empty if there is no reference
    other_summaries: list[str]
    chat: ChatRecord | None


def read_for_writing(file: InputFile, direction: str) -> tuple[list[SummaryExample], list[Problem]]:
    """A plain source and its summary are taken to be in the direction's languages already."""
    records, problems = read_contents(file, as_systems=False)
    examples = [in_direction(record, direction) for record in records]
    lacking = [one for one in examples if not one.source]
    if examples and len(lacking) == len(examples) and not problems:
        raise FileError(f"{direction} reads Hinglish, and no chat has a translation")
    problems = _skipping(problems, lacking, "it has no translation")
    return [one for one in examples if one.source], problems


def read_for_training(
    file: InputFile, direction: str
) -> tuple[list[SummaryExample], list[Problem]]:
    records, problems = read_for_writing(file, direction)
    column = (
        "translated_summary" if direction == "h2h" and any(r.chat for r in records) else "summary"
    )
    lacking = [one for one in records if not one.summary]
    if records and len(lacking) == len(records):
        raise FileError(f"{direction} learns from the column {column}, and no row has one")
    problems = _skipping(problems, lacking, f"it has no {column}")
    return [one for one in records if one.summary], problems


def in_direction(record: SourceRecord | ChatRecord, direction: str) -> SummaryExample:
    if isinstance(record, SourceRecord):
        return SummaryExample(
            record.place, record.id, record.source, record.summary, record.other_summaries, None
        )
    speakers = (turn.speaker for turn in record.turns)
    hinglish = dialogue_text(zip(speakers, record.translation or [], strict=False))
    source = record.source if direction == "e2e" else hinglish
    summary = record.translated_summary if direction == "h2h" else record.summary
    others = [] if direction == "h2h" else record.other_summaries
    return SummaryExample(record.place, record.id, source, summary, others, record)


def _skipping(problems: list[Problem], records: list[SummaryExample], cause: str) -> list[Problem]:
    """Add a problem for each skipped record. A row that has one already keeps its cause."""
    by_place = {problem.place: problem for problem in problems}
    for record in records:
        place = f"{record.place} (id {record.id})"
        by_place[place] = Problem(place, by_place[place].cause if place in by_place else cause)
    return list(by_place.values())
