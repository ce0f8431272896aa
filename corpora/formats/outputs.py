"""Systems' summaries beside their references, for scoring."""

from dataclasses import dataclass

from corpora.formats.files import InputFile
from corpora.formats.rows import Columns, Problem, Row, RowError
from corpora.formats.sources import ID_HEADINGS

UNNAMED_SYSTEM = "system"
COLUMNS = Columns(
    headings={
        "id": ID_HEADINGS,
        "system": ("system", "model"),
        "summary": ("summary", "candidate", "prediction", "hypothesis", "output"),
        "reference": ("reference", "reference_summary", "target", "gold"),
    },
    required=("summary", "reference"),
)


@dataclass(frozen=True)
class OutputRecord:
    place: str
    id: str
    system: str
    summary: str
    reference: str


def read_outputs(file: InputFile) -> tuple[list[OutputRecord], list[Problem]]:
    records, problems = [], []
    first_places: dict[tuple[str, str], str] = {}
    for row in file.records(COLUMNS, _record):
        if isinstance(row, Problem):
            problems.append(row)
        elif row.id and (row.id, row.system) in first_places:
            earlier = first_places[row.id, row.system]
            problems.append(Problem(row.place, f"it repeats the id and system of {earlier}"))
        else:
            first_places[row.id, row.system] = row.place
            records.append(row)
    return records, problems


def _record(row: Row) -> OutputRecord:
    if "summary" not in row.cells:
        raise RowError("the summary is missing")
    return OutputRecord(
        place=row.place,
        id=row.text("id"),
        system=row.required_text("system") if "system" in row.cells else UNNAMED_SYSTEM,
        # An empty summary scores 0. Leaving it out would flatter its system.
        summary=row.text("summary"),
        reference=row.required_text("reference"),
    )
