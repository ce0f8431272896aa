"""Read systems' summaries from a chat's row: a list, a mapping, columns, or a row for each."""

import re
from dataclasses import dataclass

from corpora.formats.candidates import check_count
from corpora.formats.headings import SYSTEM
from corpora.formats.json_rows import value_in_cell
from corpora.formats.rows import Row, RowError, clean_text

BY_PLACE = re.compile(r"system-\d+")  # the name given to a system that the file leaves unnamed


@dataclass(frozen=True)
class SystemSummary:
    text: str  # kept even if empty, since dropping it would raise its system's score
    system: str


def names_system(row: Row) -> bool:
    return bool(row.text("system"))


def read_system_summaries(row: Row) -> list[SystemSummary]:
    """Unnamed systems are called system-1, system-2 and so on, by position."""
    if names_system(row):
        column = "candidate" if "candidate" in row.cells else "summary"
        if column not in row.cells:
            raise RowError("it names a system, and has no summary")
        return [SystemSummary(row.text(column), row.text("system"))]
    listed = row.cells.get("candidates") or []
    if isinstance(listed, str):
        listed = value_in_cell(listed.strip() or "[]")
    if isinstance(listed, dict):
        listed = [{"system": system, "text": text} for system, text in listed.items()]
    if not isinstance(listed, list):
        raise RowError('the candidates are not a JSON list such as ["First.", "Second."]')
    cells = [cell for name, cell in row.cells.items() if name.partition(".")[0] == "candidate"]
    given = [*listed, *(cells if any(cells) else [])]
    check_count(len(given))
    found = [_summary(item, number) for number, item in enumerate(given, start=1)]
    if len({one.system for one in found}) < len(found):
        raise RowError("two of its candidates name the same system")
    return found


def _summary(item: object, number: int) -> SystemSummary:
    given = item if isinstance(item, dict) else {"text": item}
    fields = {str(name).strip().casefold(): value for name, value in given.items()}
    if not fields.keys() & {"text", "summary"}:
        raise RowError("a candidate has no text")
    if fields.keys() >= {"text", "summary"} and fields["text"] != fields["summary"]:
        raise RowError("a candidate has both a 'text' and a 'summary'; keep one")
    system = next((fields[name] for name in SYSTEM if name in fields), None)
    return SystemSummary(
        clean_text(fields.get("text", fields.get("summary")), "candidate"),
        clean_text(system, "system") or f"system-{number}",
    )
