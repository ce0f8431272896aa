"""Scores computed elsewhere: one column for each metric, or one row for each score."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from corpora.formats import outputs
from corpora.formats.files import InputFile
from corpora.formats.headings import ANY_ID, SYSTEM
from corpora.formats.rows import (
    OTHER,
    FileError,
    OpenColumns,
    Problem,
    Row,
    RowError,
    in_file_order,
    plain_heading,
)

HEADINGS = {
    "id": ANY_ID,
    "system": SYSTEM,
    "metric": ("metric", "metric_name", "measure"),
    "value": ("value", "score"),
    "signature": ("signature",),
    "text_cut": ("text_cut",),
}
NEVER_SCORES = re.compile(r"|unnamed.*|index|row|(.*_)?id|summary|references?|source|dialogue|text")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|[+-]?(nan|inf|infinity)", re.I)
# 1.234 and 1,234: the mark is a decimal point in one country and marks thousands in another.
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class ScoreRecord:
    place: str
    id: str
    system: str
    metric: str  # as typed
    value: float  # on whatever scale the file has
    signature: str  # empty if the file gives none
    text_cut: bool | None = None  # the metric read only part of the summary or a reference
    is_heading: bool = False  # the metric is a column's heading, and not a cell


@dataclass(frozen=True)
class ScoreColumns(OpenColumns):
    """Any unknown column may be a metric."""

    unread = NEVER_SCORES

    def known_among(self, names: tuple[str, ...]) -> dict[str, int]:
        found = super().known_among(names)
        if "metric" not in found:  # then a column called score is one metric among others
            found.pop("value", None)
        return found


def read_scores(file: InputFile) -> tuple[list[ScoreRecord], list[Problem]]:
    """A bad score is skipped, and the other scores in its row are kept."""
    rows, problems = file.table(ScoreColumns(HEADINGS, ("id", "system"), nan_is_gap=False))
    columns = _score_columns(file, rows) if rows else []
    mark = _decimal_mark(_cell(row, name) for row in rows for name in columns)
    records: dict[tuple[str, str, str], ScoreRecord] = {}
    blanks = 0
    for row in rows:
        try:
            scores, bad_cells = _scores(row, columns, mark)
        except RowError as error:
            problems.append(Problem(row.place, str(error)))
            continue
        blanks += len(columns) - len(scores) - len(bad_cells)
        firsts = [records.setdefault((one.id, one.system, one.metric), one) for one in scores]
        problems += bad_cells + _repeats(row, firsts)
    if blanks:
        file.warnings.add(f"empty cells, taken as no score: {blanks:,}")
    return list(records.values()), in_file_order(problems)


def _score_columns(file: InputFile, rows: Sequence[Row]) -> list[str]:
    names = dict.fromkeys(name for row in rows for name in row.cells)
    others = [name for name in names if name.startswith(OTHER)]
    if "metric" in names and "value" not in names:
        raise FileError("it has a metric column but no value column (name it value or score)")
    columns = ["value"] if "metric" in names else [n for n in others if _holds_scores(n, rows)]
    if not columns:
        raise FileError("no column holds scores; give each metric a column of numbers")
    unread = [n.removeprefix(OTHER) for n in others if n not in (*columns, OTHER)]
    if unread:
        file.warnings.add(f"columns not read as scores: {', '.join(map(repr, unread[:20]))}")
    return columns


def _holds_scores(name: str, rows: Sequence[Row]) -> bool:
    """Whether a column is mostly numbers. A repeated word, such as `error`, counts only once."""
    if NEVER_SCORES.fullmatch(plain_heading(name.removeprefix(OTHER))):
        return False
    cells = [cell for row in rows if (cell := _cell(row, name))]
    words = [cell for cell in cells if not NUMBER.fullmatch(cell)]
    return len(cells) - len(words) >= max(1, len(set(words)))


def _decimal_mark(cells: Iterable[str]) -> str:
    """A comma if the unambiguous numbers use commas and never points; otherwise a point."""
    clear = "".join(c for c in cells if NUMBER.fullmatch(c) and not AMBIGUOUS.fullmatch(c))
    return "," if "," in clear and "." not in clear else "."


def _scores(row: Row, columns: Sequence[str], mark: str) -> tuple[list[ScoreRecord], list[Problem]]:
    own_id, system = (row.required_text(name) for name in ("id", "system"))
    signature, cut = row.text("signature"), outputs.read_mark(row, "text_cut")
    named = row.required_text("metric") if "value" in columns else ""
    scores, problems = [], []
    for name in columns:
        if not (cell := _cell(row, name)):
            continue
        metric = named or name.removeprefix(OTHER)
        try:
            value = _number(cell, mark)
        except RowError as error:
            cause = f"the {metric!r:.200} score {cell!r:.60} {error}"
            problems.append(Problem(row.place, cause, "score skipped"))
        else:
            scores.append(
                ScoreRecord(row.place, own_id, system, metric, value, signature, cut, not named)
            )
    return scores, problems


def _cell(row: Row, name: str) -> str:
    value = row.cells.get(name)
    return "" if value is None else str(value).strip().replace("\N{MINUS SIGN}", "-")


def _number(cell: str, mark: str) -> float:
    if not NUMBER.fullmatch(cell):
        raise RowError("is not a plain number such as 1234.5")
    if AMBIGUOUS.fullmatch(cell) and mark not in cell:
        whole, rest = cell[:-4], cell[-3:]
        raise RowError(f"can be read two ways; write {whole}{rest} or {whole}{mark}{rest}")
    if not math.isfinite(value := float(cell.replace(",", "."))):
        raise RowError("is not a finite number")
    return value


def _repeats(row: Row, firsts: Sequence[ScoreRecord]) -> list[Problem]:
    """One problem for a row, however many of its scores an earlier row gave."""
    earlier = [first for first in firsts if first.place != row.place]
    if not earlier:
        return []
    more = f" and {len(earlier) - 1} more" if len(earlier) > 1 else ""
    cause = (
        f"it repeats the id, system and metric of {earlier[0].place}: {earlier[0].metric!r:.200}"
    )
    return [Problem(row.place, cause + more, "the first stays")]
