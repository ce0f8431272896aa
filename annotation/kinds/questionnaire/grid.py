"""A grid of answers as the fields of a draft: row by row, in the order shown."""

from dataclasses import dataclass
from typing import Any

from annotation.engine.drafts import FieldValue
from annotation.models import Assignment
from annotation.questions.votes import Questionnaire
from corpora.errors import Refusal

Answers = list[dict[str, Any]]


@dataclass(frozen=True)
class Grid:
    questionnaire: Questionnaire

    def answers(self, assignment: Assignment) -> Answers:
        """Those last submitted."""
        latest = self.questionnaire.rows.filter(
            revision__assignment=assignment, revision__number=assignment.revision_number
        )
        return list(latest.order_by("candidate").values("candidate", *self.questionnaire.fields))

    def stored(self, assignment: Assignment) -> list[FieldValue]:
        answers = self.answers(assignment) if assignment.revision_number else []
        return [FieldValue(value) for value in self.of_answers(assignment, answers)]

    def of_answers(self, assignment: Assignment, answers: Answers) -> list[Any]:
        by_candidate = {answer["candidate"]: answer for answer in answers}
        return [
            by_candidate.get(candidate, {}).get(field)
            for candidate in assignment.shown_order
            for field in self.questionnaire.fields
        ]

    def check(self, position: int, value: Any) -> None:
        questions = self.questionnaire.questions
        question = questions[position % len(questions)]
        wanted = bool if question.is_yes_or_no else int
        if value is not None and not (type(value) is wanted and value in question.scale):
            scale = question.scale
            allowed = "true, false" if wanted is bool else f"{scale[0]} to {scale[-1]}"
            raise Refusal(f"Field {position}, {question.field}, takes {allowed} or null.")

    def as_stored(self, value: Any) -> Any:
        return value

    def describe(self, assignment: Assignment, values: list[list[FieldValue]]) -> dict[str, object]:
        return {}
