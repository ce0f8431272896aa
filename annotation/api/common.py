"""Shapes that several files' routes share."""

from dataclasses import replace
from typing import Any

from annotation.api.shapes import about, at, optional
from annotation.models import Member
from annotation.reports.tables import ReportTable
from generation.models import Job


class Done:
    message: str


class JobShape:
    state: Job.State
    error: str


class Named:
    """A member. One who was anonymised has only their pseudonym."""

    id: int
    name: str


class MemberShape(Named):
    role: Member.Role
    status: Member.Status
    standing: str
    origin: str = about("`prolific`, `imported`, or empty for someone with an account.")
    answered: int = at("answered_count")


class Answers:
    """Admissibility has the first three questions, and rating the other four."""

    content: bool | None = optional()
    truthful: bool | None = optional()
    grammatical: bool | None = optional()
    coherence: int | None = optional()
    consistency: int | None = optional()
    fluency: int | None = optional()
    relevance: int | None = optional()


class CandidateAnswers(Answers):
    candidate: int


class Table:
    name: str
    title: str
    note: str
    columns: list[str]
    rows: list[dict[str, Any]] = about(
        "Cells by column. An estimate is `{value, low, high}`, and shares run from 0 to 1."
    )
    latex: str
    markdown: str
    csv: str


def table(report: ReportTable) -> dict[str, Any]:
    # Row by row, since `plain` goes by the first cell, and two rows may share theirs.
    rows = [
        {report.columns[0]: name, **cells}
        for row in report.rows
        for name, cells in replace(report, rows=[row]).plain().items()
    ]
    texts = {"latex": report.latex(), "markdown": report.markdown(), "csv": report.csv()}
    return vars(report) | texts | {"rows": rows}
