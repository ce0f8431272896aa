"""The report on a file, shown before and after its import. It can be stored as JSON."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from corpora.formats.rows import UNSTORABLE, Problem
from corpora.formats.writing import csv_line

MAX_STORED_PROBLEMS = 100_000
KEPT = "kept"  # the outcome of a row that is imported with a warning


@dataclass
class Report:
    error: str = ""  # why nothing of the file can be imported
    summary: str = ""  # what importing does, or did
    warnings: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # each heading's field, if it has one
    material: str = ""  # of a file of documents
    mean_bytes: int = 0  # of its sources, for an estimate of what an endpoint would take
    kind: str = ""  # if the file also has votes, which only this kind of campaign takes
    questions: list[str] = field(default_factory=list)  # the keys of those votes
    counts: dict[str, int] = field(default_factory=dict)  # of what the file holds
    first: list[dict[str, str]] = field(default_factory=list)  # the first records, as a preview

    @property
    def losses(self) -> list[Problem]:
        """The problems for which something of a row is left out."""
        return [problem for problem in self.problems if problem.outcome != KEPT]

    def problem_lines(self) -> Iterator[str]:
        yield "\ufeff" + csv_line(("place", "cause", "outcome"))
        yield from (csv_line((one.place, one.cause, one.outcome)) for one in self.problems)

    def as_json(self) -> Any:
        stored = {**vars(self), "problems": list(map(asdict, self.problems[:MAX_STORED_PROBLEMS]))}
        stored["columns"] = list(self.columns.items())  # PostgreSQL would sort an object's keys
        if len(self.problems) > MAX_STORED_PROBLEMS:
            note = f"of {len(self.problems):,} problems, {MAX_STORED_PROBLEMS:,} are listed"
            stored["warnings"] = [*self.warnings, note]
        return _printable(stored)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        problems = [Problem(**one) for one in stored.get("problems", ())]
        report = cls(**stored)
        report.problems, report.columns = problems, dict(stored.get("columns", ()))
        return report


def printable(text: str) -> str:
    """Replace characters that a page or the database cannot hold, such as NUL."""
    return UNSTORABLE.sub("\ufffd", text)


def _printable(value: object) -> object:
    if isinstance(value, dict):
        return {name: _printable(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_printable, value))
    return printable(value) if isinstance(value, str) else value
