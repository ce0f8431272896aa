"""Line-aligned files of sources, candidates and verdicts, as the first paper published them."""

from itertools import groupby, zip_longest

from corpora.formats.candidates import CandidateRecord, check_count, verdict
from corpora.formats.files import InputFile
from corpora.formats.rows import MAX_TEXT_LENGTH, FileError, Problem, Row, RowError
from corpora.formats.sources import SourceRecord

# The field that each file's lines fill.
ROLES = {"summaries": "summary", "candidates": "candidate", "verdicts": "verdict"}
PAPERS_SOURCES, PAPERS_FILES = "input.txt", {"candidates": "output.txt", "verdicts": "label.txt"}


def read_aligned(file: InputFile) -> tuple[list[SourceRecord], list[Problem]]:
    """Read sources with their candidates. Consecutive lines with one source make one record."""
    columns, lengths = file.aligned_lines(), file.lengths
    names = [ROLES.get(role, "source") for role in columns]
    rows = [
        Row(f"line {number}", dict(zip(names, cells, strict=True)))
        for number, cells in enumerate(zip(*columns.values(), strict=True), start=1)
        if any(cell.strip() for cell in cells)
    ]
    records, problems = [], []
    runs = groupby(rows, key=lambda row: str(row.cells["source"]).strip())
    for number, (_, run) in enumerate(runs, start=1):
        own = list(run)
        place = own[0].place
        try:
            source, summary = own[0].required_text("source"), own[0].text("summary")
            check_count(len(own))
            for row in own:
                file.check_encoding(row)
            if lengths and len(own) != len(lengths):
                raise RowError(f"its source has {len(own)} candidates for {len(lengths)} lengths")
        except RowError as error:
            problems.append(Problem(place, str(error)))
            continue
        read = [_candidate(row, length, file) for row, length in zip_longest(own, lengths or ())]
        problems += [one for one in read if isinstance(one, Problem)]
        if candidates := [one for one in read if isinstance(one, CandidateRecord)]:
            records.append(SourceRecord(place, str(number), False, source, summary, candidates))
    return records, problems


def read_predicted_lengths(file: InputFile) -> tuple[list[int], list[Problem]]:
    """One whole number a line. A bad line refuses the file, since it would shift the others."""
    lengths = []
    for number, line in enumerate(file.lines(), start=1):
        text = line.strip().removesuffix(".0")
        if not (text.isdecimal() and len(text) < 9 and 0 < int(text) <= MAX_TEXT_LENGTH):
            raise FileError(f"line {number}: {line.strip()!r:.40} is not a length in tokens")
        lengths.append(int(text))
    return lengths, []


def _candidate(row: Row, length: int | None, file: InputFile) -> CandidateRecord | Problem:
    role = "candidates"
    try:
        text, role = row.required_text("candidate"), "verdicts"
        judged = verdict(row.text("verdict")) if "verdict" in row.cells else None
    except RowError as error:
        return Problem(row.place, f"in {file.beside[role].path.name}, {error}")
    return CandidateRecord(text, length, admissible=judged)
