"""Files whose lines belong together by their number, as in the first paper's repository."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, zip_longest
from pathlib import Path

from corpora.formats.candidates import CandidateRecord, verdict
from corpora.formats.files import InputFile
from corpora.formats.rows import MAX_TEXT_LENGTH, FileError, Problem, Row, RowError
from corpora.formats.sources import MAX_CANDIDATES, SourceRecord

# Sources, candidates and verdicts.
PAPERS_FILES = ("input.txt", "output.txt", "label.txt")


def read_aligned(
    sources: InputFile, others: Sequence[Path], lengths: Sequence[int] | None = None
) -> tuple[list[SourceRecord], list[Problem]]:
    """`others` are the candidates' file and, optionally, the verdicts'.

    A run of lines with one source is one record, and `lengths` are its candidates' token counts.
    """
    columns = [sources.lines(), *(_lines_beside(sources, path) for path in others)]
    if len({len(lines) for lines in columns}) > 1:
        paths = [sources.path, *others]
        counts = (f"{p.name} has {len(lines):,}" for p, lines in zip(paths, columns, strict=True))
        raise FileError(f"the files must have as many lines each, but {', '.join(counts)}")
    rows = [
        Row(f"line {number}", dict(zip(("source", "candidate", "verdict"), cells, strict=False)))
        for number, cells in enumerate(zip(*columns, strict=True), start=1)
        if any(cell.strip() for cell in cells)
    ]
    records, problems = [], []
    runs = groupby(rows, key=lambda row: str(row.cells["source"]).strip())
    for number, (_, run) in enumerate(runs, start=1):
        own = list(run)
        try:
            source = own[0].required_text("source")
            if len(own) > MAX_CANDIDATES:
                raise RowError(f"over {MAX_CANDIDATES} candidates for one source")
            if lengths and len(own) != len(lengths):
                raise RowError(f"its source has {len(own)} candidates for {len(lengths)} lengths")
        except RowError as error:
            problems.append(Problem(own[0].place, str(error)))
            continue
        read = [_candidate(row, length, others) for row, length in zip_longest(own, lengths or ())]
        problems += [one for one in read if isinstance(one, Problem)]
        if candidates := [one for one in read if isinstance(one, CandidateRecord)]:
            records.append(SourceRecord(own[0].place, str(number), False, source, "", candidates))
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


def _candidate(row: Row, length: int | None, files: Sequence[Path]) -> CandidateRecord | Problem:
    file = files[0]
    try:
        text, file = row.required_text("candidate"), files[-1]
        judged = verdict(row.text("verdict")) if "verdict" in row.cells else None
    except RowError as error:
        return Problem(row.place, f"in {file.name}, {error}")
    return CandidateRecord(text, length, admissible=judged)


def _lines_beside(sources: InputFile, path: Path) -> list[str]:
    try:
        return replace(sources, path=path).lines()
    except FileError as error:
        raise FileError(f"{path.name}: {error}") from error
