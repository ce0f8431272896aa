"""Ready-made candidate summaries in a row: a list, one column, or a series of columns."""

import math
from dataclasses import dataclass
from typing import Any

from corpora.formats.json_rows import value_in_cell
from corpora.formats.labels import yes_or_no
from corpora.formats.rows import MAX_TEXT_LENGTH, UNSTORABLE, Row, RowError, clean_text

MAX_CANDIDATES = 100


@dataclass(frozen=True, slots=True)
class CandidateRecord:
    """The fields from `length` to `tokens` are those that `panch summarize` writes."""

    text: str
    length: int | None = None
    score: float | None = None
    order: list[int] | None = None
    tokens: list[str] | None = None
    admissible: bool | None = None  # an overall verdict, given elsewhere
    original_text: str | None = None  # before it was detokenised
    asked_words: int | None = None  # what an endpoint was asked for, which it may have missed


def listed_candidates(row: Row) -> object:
    """What the cell `candidates` holds. None if it is text that spells out nothing."""
    listed = row.cells.get("candidates") or []
    return value_in_cell(listed.strip() or "[]") if isinstance(listed, str) else listed


def read_candidates(row: Row) -> list[CandidateRecord]:
    if (listed := listed_candidates(row)) is None:
        raise RowError(
            'the candidates are not a JSON list such as ["First.", "Second."]; '
            "columns named candidate_1, candidate_2 and so on also work"
        )
    if not isinstance(listed, list):
        raise RowError("the candidates are not a list")
    check_count(len(listed))
    cells = [row.text(name) for name in row.cells if name.partition(".")[0] == "candidate"]
    return [_candidate(item) for item in [*listed, *filter(None, cells)]]


def check_count(candidates: int) -> None:
    if candidates > MAX_CANDIDATES:
        raise RowError(f"over {MAX_CANDIDATES} candidates for one source")


def verdict(value: object) -> bool:
    if (found := yes_or_no(str(value))) is None:
        raise RowError(f"the verdict is {str(value).strip()!r:.40}, not 1 or 0, yes or no")
    return found


def _candidate(item: object) -> CandidateRecord:
    given: dict[str, Any] = item if isinstance(item, dict) else {"text": item}
    fields = {
        str(name).strip().casefold(): value for name, value in given.items() if value is not None
    }
    text = clean_text(fields.get("text"), "candidate")
    if not text:
        raise RowError("a candidate has no text")
    try:
        candidate = CandidateRecord(
            text,
            length=int(fields["length"]) if "length" in fields else None,
            score=float(fields["score"]) if "score" in fields else None,
            order=[int(step) for step in fields["order"]] if "order" in fields else None,
            tokens=fields.get("tokens"),
            admissible=verdict(fields["admissible"]) if "admissible" in fields else None,
            original_text=clean_text(fields.get("original_text"), "candidate") or None,
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise RowError("a candidate's length, score or order is not a number") from error
    if candidate.length is not None and not 0 < candidate.length <= MAX_TEXT_LENGTH:
        raise RowError(f"a candidate's length is {candidate.length}")
    if not math.isfinite(candidate.score or 0):
        raise RowError("a candidate's score is not finite")
    if candidate.tokens is not None and not (
        isinstance(candidate.tokens, list)
        and all(isinstance(t, str) and not UNSTORABLE.search(t) for t in candidate.tokens)
    ):
        raise RowError("a candidate's tokens are not a list of text")
    return candidate
