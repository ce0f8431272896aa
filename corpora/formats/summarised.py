"""Texts that are not chats, with systems' summaries: a row for each, or all on the text's row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpora.formats import references, sources
from corpora.formats.candidates import CandidateRecord, check_count, listed_candidates
from corpora.formats.files import InputFile
from corpora.formats.headings import ARTICLE_ID, GENERATED, ID, SOURCE, SYSTEM
from corpora.formats.rows import (
    SYSTEM_COLUMN,
    Columns,
    Problem,
    Row,
    RowError,
    plain_heading,
    unused_column_warning,
)
from corpora.formats.sources import SourceRecord
from corpora.formats.system_summaries import (
    BY_PLACE,
    OWN_SUMMARY,
    SystemSummary,
    read_system_summaries,
)

CANDIDATE = ("candidate", "candidate_summary")
REFERENCE = (
    *("reference", "reference_summary", "target", "gold", "gold_summary", "highlights"),
    *(*references.LISTS, *references.FIRSTS),
)
# What a generator says of its candidates, and a system's summary has no place for.
CANDIDATES_OWN = {"length", "score", "order", "tokens", "admissible"}


class SummarisedColumns(Columns):
    """`summary` is the system's, or the reference if the systems' summaries have other columns."""

    def fields_among(self, names: tuple[str, ...]) -> dict[str, int]:
        found, plain = super().fields_among(names), list(map(plain_heading, names))
        has_candidates = any(name.startswith("candidate") for name in found)
        if has_candidates:
            found.pop("output", None)
        if any(name.startswith(("candidates", "candidate.", SYSTEM_COLUMN)) for name in found):
            found.pop("system", None)  # it can name no one of several
        elif "system" in found and found.keys().isdisjoint(("candidate", "output")):
            if "summary" in found:
                return found
            if "output" in plain:  # which without a system may as well be a reference
                found["output"] = plain.index("output")
        # An article's title is no summary of it, but a sentence's is.
        others = ("summary", "headline", "title") if has_candidates else ("summary",)
        if heading := next((one for one in others if one in plain), None):
            found.setdefault("reference", plain.index(heading))
        found.pop("summary", None)
        return found

    def ambiguities(self, names: tuple[str, ...]) -> Iterator[str]:
        yield from super().ambiguities(names)
        found, plain = self.match(names), list(map(plain_heading, self.as_read(names)))
        if "summary" in plain and (at := plain.index("summary")) not in found.values():
            yield unused_column_warning(names[found["reference"]], names[at], "reference")


COLUMNS = SummarisedColumns(
    headings={
        "id": (*ID, *ARTICLE_ID),
        "source": SOURCE,
        "system": SYSTEM,
        "summary": ("summary",),
        "reference": REFERENCE,
        "references": references.LISTS,
        "candidates": ("candidates",),
        "candidate": CANDIDATE,
        "output": tuple(heading for heading in GENERATED if heading not in CANDIDATE),
        "original_source": ("original_source",),
        "original_summary": ("original_summary",),
    },
    required=("source",),
    series={"candidate": ("candidate",), **references.SERIES},
    ranked=("id", "system", "reference"),
    has_system_columns=True,
)


def holds_systems(rows: Sequence[Row], *, as_systems: bool | None) -> bool:
    """Whether a file that begins with these rows has systems' summaries, and not just candidates.

    Candidates count as such under `as_systems`, or if each has a system of its own.
    """
    found = [(row, _summaries_or_none(row)) for row in rows]
    if not any(summaries for _, summaries in found):
        return False
    if as_systems or not _holds_candidates(rows):
        return True
    named = Counter(
        (str(row.cells.get("id") or row.cells.get("source")), one.system)
        for row, summaries in found
        for one in summaries
        if not BY_PLACE.fullmatch(one.system) or row.cells.get("system")
    )
    is_each_named = all(summaries or not _candidate_items(row) for row, summaries in found)
    has_more = any(
        isinstance(item, dict) and CANDIDATES_OWN & item.keys()
        for row in rows
        for item in _candidate_items(row)
    )
    return set(named.values()) == {1} and is_each_named and not has_more


def read_summarised(
    file: InputFile, first_rows: Sequence[Row], *, as_systems: bool | None
) -> tuple[list[SourceRecord], list[Problem]]:
    """With `as_systems` None, summaries under a candidates' heading are kept as candidates too."""
    records, problems = _read(file)
    systems = {one.system for record in records for one in record.outputs}
    if empty := sum(not one.text for record in records for one in record.outputs):
        file.warnings.add(f"empty summaries, which a system keeps and scores 0 for: {empty:,}")
    is_only_summary = (
        len(systems) == 1
        and "summary" in file.columns_found.values()
        and not any(record.summary for record in records)
    )
    if as_systems is False:
        if is_only_summary:  # pairs to learn from, with the name of the model that wrote them
            file.warnings.add(f"the summaries by {min(systems)!r:.120} are read as references")
            records = [replace(r, summary=r.outputs[0].text) if r.outputs else r for r in records]
        elif len(systems) > 1 or _holds_candidates(first_rows):
            records = list(map(_with_candidates, records))
        return [replace(record, outputs=[]) for record in records], problems
    if as_systems is None and _holds_candidates(first_rows):
        return list(map(_with_candidates, records)), problems
    if as_systems is None and is_only_summary:
        heading = next(one for one, name in file.columns_found.items() if name == "system")
        file.warnings.add(
            f"its summaries are read as those of the system {min(systems)!r:.120}; "
            f"if they are references, give --column {heading:.80}="
        )
    return records, problems


def _read(file: InputFile) -> tuple[list[SourceRecord], list[Problem]]:
    """Rows with one id are one text, wherever they stand. Without ids, rows with one source are."""
    rows = list(file.records(COLUMNS, lambda row: (row, sources.read_id(row))))
    file_has_ids = any(row[1] for row in rows if not isinstance(row, Problem))
    records: dict[str, SourceRecord] = {}
    # A JSON record may lack its system's summary, and its `summary` is then still the reference.
    has_own_column = not {"candidate", "output"}.isdisjoint(file.columns_found.values())
    problems, number = [], 0
    for item in rows:
        # A bad row is numbered too, so that fixing it does not change the others' ids.
        if isinstance(item, Problem):
            number += 1
            problems.append(item)
            continue
        row, own_id = item
        try:
            if file_has_ids and not own_id:
                raise RowError("it has no id, and other rows have one")
            if has_own_column and "summary" in row.cells:
                raise RowError("the system's summary is missing")
            source = _source(row, records.get(own_id))
            if earlier := records.get(own_id or source):
                records[own_id or source] = _merged(earlier, _record(row, own_id, source))
            else:
                records[own_id or source] = _record(row, own_id or str(number + 1), source)
                number += 1
        except RowError as error:
            number += 1
            problems.append(Problem(row.place, str(error)))
    return [replace(record, has_own_id=file_has_ids) for record in records.values()], problems


def _source(row: Row, earlier: SourceRecord | None) -> str:
    if earlier and not row.text("source"):  # as under a spreadsheet's merged cell
        return earlier.source
    return row.required_text("source")


def _record(row: Row, own_id: str, source: str) -> SourceRecord:
    summary, *others = references.read_references(row, "reference") or [""]
    return SourceRecord(
        place=row.place,
        id=own_id,
        has_own_id=True,
        source=source,
        summary=summary,
        other_summaries=others,
        candidates=[],
        outputs=_summaries(row),
        original_source=row.text("original_source"),
        original_summary=row.text("original_summary"),
    )


def _summaries(row: Row) -> list[SystemSummary]:
    if "system" in row.cells and not row.text("system"):
        if any(map(row.text, OWN_SUMMARY)):
            raise RowError("it has a summary, and names no system")
        return []
    return read_system_summaries(row)


def _summaries_or_none(row: Row) -> list[SystemSummary]:
    try:
        return _summaries(row)
    except RowError:
        return []


def _merged(earlier: SourceRecord, row: SourceRecord) -> SourceRecord:
    if earlier.source != row.source:
        raise RowError(f"the id {row.id!r} has another source at {earlier.place}")
    given = [references.joined(one.summary, one.other_summaries) for one in (earlier, row)]
    if all(given) and given[0] != given[1]:
        raise RowError(f"its source has another reference at {earlier.place}")
    if not row.outputs and (given[0] or not given[1]):
        raise RowError(f"it repeats {earlier.place}, and adds no summary")
    for system in {one.system for one in earlier.outputs} & {one.system for one in row.outputs}:
        raise RowError(f"it is a second summary by {system!r:.120} of the text at {earlier.place}")
    check_count(len(outputs := earlier.outputs + row.outputs))
    summary, *others = given[0] or given[1] or [""]
    return replace(earlier, summary=summary, other_summaries=others, outputs=outputs)


def _with_candidates(record: SourceRecord) -> SourceRecord:
    return replace(record, candidates=[CandidateRecord(o.text) for o in record.outputs if o.text])


def _holds_candidates(rows: Sequence[Row]) -> bool:
    """Whether its summaries stand where the reader of sentences looks for candidates."""
    return any(_candidate_items(row) for row in rows)


def _candidate_items(row: Row) -> list[object]:
    listed = listed_candidates(row)
    cells = [cell for name, cell in row.cells.items() if name.partition(".")[0] == "candidate"]
    return [item for item in [*(listed if isinstance(listed, list) else []), *cells] if item]
