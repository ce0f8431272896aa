"""Shapes that several files' routes share."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from rest_framework import serializers

from annotation import kinds
from annotation.api.shapes import PLAIN, Strict, about, at
from annotation.models import Member
from annotation.questions.types import Question, criteria_of
from annotation.reports.tables import ReportTable
from generation.endpoints import uses
from generation.models import EndpointUse, Job


class Done:
    message: str


class JobShape:
    state: Job.State
    error: str


class EndpointQuery:
    model: str = about("`endpoint:NAME`.")


class FaultShape:
    cause: str
    documents: list[str] = about("Their imported ids.")


def faults_of(use: EndpointUse | None) -> list[dict[str, object]]:
    found = uses.faults(use) if use else {}
    return [{"cause": cause, "documents": ids} for cause, ids in found.items()]


def estimate_reply(estimate: uses.Estimate | None) -> dict[str, str]:
    return {"message": str(estimate or "Nothing would be sent to an endpoint.")}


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


class AnswersSerializer(Strict):
    def get_fields(self) -> dict[str, Any]:
        """The schema has no campaign, so it shows the questions of the presets."""
        questions = [one for kind in kinds.every() for one in kind.default_questions]
        questions += getattr(self.context.get("subject"), "questions", ())
        fields = {one.field: _answer_field(one) for one in (*questions, *criteria_of(questions))}
        return fields | super().get_fields()

    @cached_property
    def fields(self) -> Any:
        fields = super().fields
        for name, field in fields.items():
            if ":" in name:  # a full stop in an option must not be read as a path
                field.source_attrs = [name]
        return fields


def _answer_field(question: Question) -> Any:
    if question.value_type is str:
        return serializers.CharField(required=False, allow_null=True, allow_blank=True)
    field = PLAIN.get(question.value_type) if isinstance(question.value_type, type) else None
    return (field or serializers.JSONField)(required=False, allow_null=True)


class Answers:
    """A value for each of the campaign's `questions`, under the name in its `field`.

    Majorities, gold and rulings have true or false for each option of several, and for each label
    of spans, under a name such as `errors:invented`.
    """

    base = AnswersSerializer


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
