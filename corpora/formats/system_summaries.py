"""Read systems' summaries from a source's row: a list, a mapping, columns, or a row for each."""

import re
from dataclasses import dataclass

from corpora.formats.candidates import check_count, listed_candidates
from corpora.formats.headings import SYSTEM
from corpora.formats.rows import SYSTEM_COLUMN, Row, RowError, clean_text

BY_PLACE = re.compile(r"system-\d+")  # the name given to a system that the file leaves unnamed
# The fields that may hold the summary of a row's one system, best first.
OWN_SUMMARY = ("candidate", "output", "summary")


@dataclass(frozen=True)
class SystemSummary:
    text: str  # kept even if empty, since dropping it would raise its system's score
    system: str


def names_system(row: Row) -> bool:
    return bool(row.text("system"))


def read_system_summaries(row: Row) -> list[SystemSummary]:
    """Unnamed systems are called system-1, system-2 and so on, by position."""
    if names_system(row):
        if not (column := next((name for name in OWN_SUMMARY if name in row.cells), None)):
            raise RowError("it names a system, and has no summary")
        return [SystemSummary(row.text(column), row.text("system"))]
    if isinstance(listed := listed_candidates(row), dict):
        listed = [{"system": system, "text": text} for system, text in listed.items()]
    if not isinstance(listed, list):
        raise RowError('the candidates are not a JSON list such as ["First.", "Second."]')
    cells = [
        {"system": name.removeprefix(SYSTEM_COLUMN), "text": cell}
        if name.startswith(SYSTEM_COLUMN)
        else {"text": cell}
        for name, cell in row.cells.items()
        if name.startswith(SYSTEM_COLUMN) or name.partition(".")[0] in ("candidate", "output")
    ]
    given = [*listed, *(cells if any(cell["text"] for cell in cells) else [])]
    check_count(len(given))
    found = [_summary(row, item, number) for number, item in enumerate(given, start=1)]
    if len({one.system for one in found}) < len(found):
        raise RowError("two of its candidates name the same system")
    return found


def _summary(row: Row, item: object, number: int) -> SystemSummary:
    given = item if isinstance(item, dict) else {"text": item}
    fields = {str(name).strip().casefold(): value for name, value in given.items()}
    if not fields.keys() & {"text", "summary"}:
        raise RowError("a candidate has no text")
    if fields.keys() >= {"text", "summary"} and fields["text"] != fields["summary"]:
        raise RowError("a candidate has both a 'text' and a 'summary'; keep one")
    system = next((fields[name] for name in SYSTEM if name in fields), None)
    text = fields.get("text", fields.get("summary"))
    return SystemSummary(
        clean_text(text, "candidate", may_be_garbled=row.may_be_garbled),
        clean_text(system, "system") or f"system-{number}",
    )
