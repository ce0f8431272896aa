"""Sentences or longer texts, each with optional reference summaries and candidates."""

from dataclasses import asdict, dataclass, field, replace

from corpora.formats import references
from corpora.formats.candidates import CandidateRecord, check_count, read_candidates
from corpora.formats.files import InputFile
from corpora.formats.headings import ARTICLE_ID, ID, SOURCE
from corpora.formats.rows import Columns, Problem, Row, RowError, plain_heading, split_problems
from corpora.formats.system_summaries import SystemSummary

MAX_ID_LENGTH = 200


class SourceColumns(Columns):
    """`article_id` is the id of an `article`, though not of a sentence that was taken from one."""

    def fields_among(self, names: tuple[str, ...]) -> dict[str, int]:
        found, plain = super().fields_among(names), list(map(plain_heading, names))
        own = f"{plain[found['source']].removesuffix('_text')}_id" if "source" in found else ""
        return {"id": plain.index(own)} | found if own in ARTICLE_ID and own in plain else found


COLUMNS = SourceColumns(
    headings={
        "id": ID,
        "source": SOURCE,
        "summary": (
            *("summary", "reference", "reference_summary", *references.LISTS, *references.FIRSTS),
            *("target", "headline", "title"),
        ),
        "references": references.LISTS,
        "candidates": ("candidates",),
        "candidate": ("candidate", "candidate_summary"),
        "original_source": ("original_source",),
        "original_summary": ("original_summary",),
    },
    required=("source",),
    series={"candidate": ("candidate",), **references.SERIES},
)


@dataclass(frozen=True, slots=True)
class SourceRecord:
    place: str
    id: str
    has_own_id: bool  # otherwise the id is the record's number in its file
    source: str
    summary: str
    candidates: list[CandidateRecord]
    # The whole JSON Lines record, for a command that writes it back with every field.
    original: dict[str, object] | None = None
    # The texts before detokenising, if that changed them.
    original_source: str = ""
    original_summary: str = ""
    other_summaries: list[str] = field(default_factory=list)  # the references after the first
    outputs: list[SystemSummary] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        if self.original:
            return {"id": self.id} | self.original
        candidates = [
            {name: value for name, value in asdict(candidate).items() if value is not None}
            for candidate in self.candidates
        ]
        optional = {
            "summary": self.summary,
            "references": self.other_summaries and [self.summary, *self.other_summaries],
            "candidates": [asdict(one) for one in self.outputs] or candidates,
            "original_source": self.original_source,
            "original_summary": self.original_summary,
        }
        return {"id": self.id, "source": self.source} | {k: v for k, v in optional.items() if v}


def read_sources(file: InputFile) -> tuple[list[SourceRecord], list[Problem]]:
    """The usable records in file order, and a problem for each row that was left out.

    Rows with the same id and source, or with no id and the source of the row before, are one
    record with a candidate a row.
    """
    rows = list(file.records(COLUMNS, _record))
    file_has_ids = any(isinstance(row, SourceRecord) and row.has_own_id for row in rows)
    records: dict[str, SourceRecord] = {}
    problems = []
    number = 0
    for row in rows:
        if isinstance(row, Problem):
            # A bad row is numbered too, so that fixing it does not change the others' ids.
            number += 1
            problems.append(row)
            continue
        if not file_has_ids:
            before = records.get(str(number))
            if not (before and before.source == row.source and len(row.candidates) == 1):
                number += 1
            row = replace(row, id=str(number))
        try:
            records[row.id] = _merged(records.get(row.id), row)
        except RowError as error:
            problems.append(Problem(row.place, str(error)))
    return list(records.values()), problems


def read_pairs(file: InputFile) -> tuple[list[tuple[str, str]], list[Problem]]:
    """(source, first reference) for training."""
    return split_problems(file.records(replace(COLUMNS, required=("source", "summary")), _pair))


def _pair(row: Row) -> tuple[str, str]:
    record = _record(row)
    if not record.summary:
        raise RowError("the summary is empty")
    return record.source, record.summary


def read_id(row: Row) -> str:
    own_id = row.text("id")
    if len(own_id) > MAX_ID_LENGTH:
        raise RowError(f"the id has {len(own_id)} characters; the limit is {MAX_ID_LENGTH}")
    return own_id


def _record(row: Row) -> SourceRecord:
    own_id = read_id(row)
    summary, *others = references.read_references(row, "summary") or [""]
    return SourceRecord(
        place=row.place,
        id=own_id,
        has_own_id=bool(own_id),
        source=row.required_text("source"),
        summary=summary,
        other_summaries=others,
        candidates=read_candidates(row),
        original_source=row.text("original_source"),
        original_summary=row.text("original_summary"),
    )


def _merged(earlier: SourceRecord | None, row: SourceRecord) -> SourceRecord:
    if not row.id:
        raise RowError("it has no id, and other rows have one")
    if earlier:
        same_summary = len({earlier.summary, row.summary} - {""}) <= 1
        if earlier.source != row.source:
            raise RowError(f"the id {row.id!r} has another text at {earlier.place}")
        if not same_summary:
            raise RowError(
                f"the id {row.id!r} has another text at {earlier.place}; "
                "if these summaries are by several systems, name each in a column system"
            )
        if len(row.candidates) != 1:
            raise RowError(f"it repeats the id {row.id!r} of {earlier.place}")
        row = replace(
            earlier,
            summary=earlier.summary or row.summary,
            other_summaries=list(dict.fromkeys(earlier.other_summaries + row.other_summaries)),
            candidates=earlier.candidates + row.candidates,
        )
    check_count(len(row.candidates))
    return row
