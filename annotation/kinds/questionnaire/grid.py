"""A grid of answers as the fields of a draft: row by row, in the order shown."""

from collections.abc import Mapping
from typing import Any

from annotation.engine.drafts import FieldValue
from annotation.models import Assignment
from annotation.questions import answer_store
from corpora.errors import Refusal

Answers = Mapping[int, answer_store.Values]  # by candidate


class Grid:
    def stored(self, assignment: Assignment) -> list[FieldValue]:
        answers = answer_store.latest(assignment) if assignment.revision_number else {}
        return [FieldValue(value) for value in self.of_answers(assignment, answers)]

    def of_answers(self, assignment: Assignment, answers: Answers) -> list[Any]:
        questions = assignment.member.campaign.questions
        return [
            answers.get(candidate, {}).get(question.field)
            for candidate in assignment.shown_order
            for question in questions
        ]

    def check(self, assignment: Assignment, position: int, value: Any) -> None:
        questions = assignment.member.campaign.questions
        question = questions[position % len(questions)]
        if value is not None and not question.allows(value):
            raise Refusal(f"Field {position}, {question.field}, takes {question.allowed}, or null.")

    def as_stored(self, value: Any) -> Any:
        return value

    def describe(self, assignment: Assignment, values: list[list[FieldValue]]) -> dict[str, object]:
        return {}
