"""Systems' summaries and their references, for scoring."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from corpora.formats import references
from corpora.formats.files import InputFile
from corpora.formats.headings import ANY_ID, DIALOGUE, GENERATED, SOURCE, SYSTEM
from corpora.formats.labels import yes_or_no
from corpora.formats.rows import (
    Columns,
    FileError,
    Problem,
    Row,
    RowError,
    plain_heading,
    split_problems,
)

UNNAMED_SYSTEM = "system"
_REFERENCE = ("reference", "reference_summary", "target", "gold")
_NO_SUMMARY = ("", *SOURCE, *DIALOGUE)
_SUMMARIES = Columns({"reference": ("summary",)}, (), {"reference": ("summary",)})


class OutputColumns(Columns):
    """With a prediction column and no reference column, `summary` is the reference."""

    def fields_among(self, names: tuple[str, ...]) -> dict[str, int]:
        found, plain = super().fields_among(names), list(map(plain_heading, names))
        if "summary" in found and plain[found["summary"]] in GENERATED and "reference" not in found:
            own = _SUMMARIES.fields_among(names)
            found |= own | ({"reference": next(iter(own.values()))} if own else {})
        return found


class TestSetColumns(Columns):
    """With `references` and no `reference`, `summary` is read as `first`, and must be in them."""

    def fields_among(self, names: tuple[str, ...]) -> dict[str, int]:
        found, plain = super().fields_among(names), list(map(plain_heading, names))
        if "references" in found and "summary" in plain and "reference" not in plain:
            found["first"] = plain.index("summary")
        return found


COLUMNS = OutputColumns(
    headings={
        "id": ANY_ID,
        "system": SYSTEM,
        "summary": (*GENERATED, "summary", "candidate", "output"),
        # reference_1 counts as this required field; `series` reads the others.
        "reference": (*_REFERENCE, "references", "reference_1", "reference1", "ref_1", "ref1"),
        "references": ("references",),
        "direction": ("direction",),
        "source_cut": ("source_cut",),
        "summary_cut": ("summary_cut", "output_cut"),
    },
    required=("summary", "reference"),
    series={"reference": references.STEMS},
)


@dataclass(frozen=True)
class OutputRecord:
    place: str
    id: str
    system: str
    summary: str
    references: list[str]
    direction: str = ""
    # Whether it was truncated at a token limit. None where the file does not say.
    source_cut: bool | None = None
    summary_cut: bool | None = None


def read_outputs(file: InputFile) -> tuple[list[OutputRecord], list[Problem]]:
    """Rows that differ only in their reference are one summary with several references."""
    return _merged(file.records(COLUMNS, lambda row: _record(row, _references(row))))


def read_summaries(file: InputFile) -> tuple[list[OutputRecord], list[Problem]]:
    """Read outputs for stored documents, so each row needs an id and no reference."""

    def record(row: Row) -> OutputRecord:
        row.required_text("id")
        # Still read the references, so that a row for each reference is not taken for a repeat.
        return _record(row, _any_references(row))

    return _merged(file.records(replace(COLUMNS, required=("id", "summary")), record))


def read_references(file: InputFile) -> tuple[list[tuple[str, list[str]]], list[Problem]]:
    """(id, references) for each row of a test set."""
    usual = (*COLUMNS.headings["reference"], "summary", *references.FIRSTS, "summaries", "headline")
    headings = {**COLUMNS.headings, "reference": usual}
    del headings["system"], headings["summary"]
    columns = TestSetColumns(headings, required=("id", "reference"), series=references.SERIES)

    def record(row: Row) -> tuple[str, list[str]]:
        own_id, texts = row.required_text("id"), _references(row)
        if row.text("first") not in ("", *texts):
            raise RowError("its summary is not among its references; add it, or drop that column")
        return own_id, texts

    return split_problems(file.records(columns, record))


def read_outputs_for(
    test_set: dict[str, list[str]], file: InputFile
) -> tuple[list[OutputRecord], list[Problem]]:
    """Read outputs, with the test set's references in place of any in the file."""

    def record(row: Row) -> OutputRecord:
        if (own_id := row.required_text("id")) not in test_set:
            raise RowError(f"the references have no id {own_id!r:.200}")
        return _record(row, test_set[own_id])

    read = _merged(file.records(replace(COLUMNS, required=("id", "summary")), record))
    check_not_references(file, [record.summary in record.references for record in read[0]])
    return read


def check_not_references(file: InputFile, is_reference: Sequence[bool]) -> None:
    """Call after reading. If every output equals its reference, the wrong column was read."""
    found = file.columns_found
    read = next((heading for heading, name in found.items() if name == "summary"), "")
    others = [h for h, name in found.items() if not name and plain_heading(h) not in _NO_SUMMARY]
    is_meant = file.renamed or any(name.startswith("reference") for name in found.values())
    if others and is_reference and all(is_reference) and not is_meant:
        raise FileError(
            f"the column {read!r:.80} holds the references, and it also has "
            f"{', '.join(map(repr, others)):.300}; to say which is the system's, "
            "give --column HEADING=summary"
        )


def _merged(rows: Iterable[OutputRecord | Problem]) -> tuple[list[OutputRecord], list[Problem]]:
    records: dict[object, OutputRecord] = {}
    problems = []
    for row in rows:
        if isinstance(row, Problem):
            problems.append(row)
            continue
        key = (row.id, row.system) if row.id else row.place
        if (earlier := records.setdefault(key, row)) is row:
            continue
        more = [text for text in row.references if text not in earlier.references]
        if more and earlier.summary == row.summary:
            records[key] = replace(earlier, references=earlier.references + more)
        else:
            problems.append(Problem(row.place, f"it repeats the id and system of {earlier.place}"))
    return list(records.values()), problems


def _record(row: Row, references: list[str]) -> OutputRecord:
    if "summary" not in row.cells:
        raise RowError("the summary is missing")
    return OutputRecord(
        place=row.place,
        id=row.text("id"),
        system=row.required_text("system") if "system" in row.cells else UNNAMED_SYSTEM,
        # An empty summary scores 0. Dropping it would raise its system's score.
        summary=row.text("summary"),
        references=references,
        direction=row.text("direction").lower(),
        source_cut=read_mark(row, "source_cut"),
        summary_cut=read_mark(row, "summary_cut"),
    )


def read_mark(row: Row, name: str) -> bool | None:
    cell = row.cells.get(name)
    if not (text := "" if cell is None else str(cell).strip()):
        return None
    if (mark := yes_or_no(text)) is None:
        raise RowError(f"the {name} is {text!r:.40}, not true or false")
    return mark


def _references(row: Row) -> list[str]:
    if texts := _any_references(row):
        return texts
    raise RowError(f"the reference is {'empty' if 'reference' in row.cells else 'missing'}")


def _any_references(row: Row) -> list[str]:
    cells = (cell for name, cell in row.cells.items() if name.startswith("reference"))
    return references.distinct(
        (one for cell in cells for one in references.listed(cell)), "reference"
    )
