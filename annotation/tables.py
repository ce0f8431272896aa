"""Write a campaign's tables as CSV or JSON Lines, a line at a time."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from annotation.models import Campaign

Row = Mapping[str, object]

MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    # Takes the campaign, and what to call each member by id.
    rows: Callable[[Campaign, Mapping[int, str]], Iterator[Row]]

    def lines(
        self, campaign: Campaign, format: str, *, pseudonyms: bool = False, is_file: bool = False
    ) -> Iterator[str]:
        members = campaign.members.select_related("person")
        names = {member.pk: member.pseudonym if pseudonyms else member.name for member in members}
        rows = self.rows(campaign, names)
        if format == "jsonl":
            yield from map(json_line, rows)
            return
        # Without a byte-order mark Excel garbles UTF-8. In a pipe, it would be in the way.
        yield ("\ufeff" if is_file else "") + _csv_line(self.columns)
        yield from (_csv_line(row[column] for column in self.columns) for row in rows)


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Valid in JSON, but readers that use `str.splitlines` would break the line there.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}) + "\n"


def _csv_line(values: Iterable[object]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(_cell, values))
    return buffer.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.startswith(FORMULA_STARTS):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return value
