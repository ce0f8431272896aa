"""A grid of answers as the fields of a draft: row by row, in the order shown."""

from collections.abc import Mapping
from typing import Any

from annotation.engine.drafts import FieldValue
from annotation.models import Assignment
from annotation.questions import answer_store, cleaning
from annotation.questions.types import Comment, Spans
from corpora.errors import Refusal

Answers = Mapping[int, answer_store.Values]  # by candidate


class Grid:
    def stored(self, assignment: Assignment) -> list[FieldValue]:
        answers = answer_store.latest(assignment) if assignment.revision_number else {}
        return [FieldValue(value) for value in self.of_answers(assignment, answers)]

    def of_answers(self, assignment: Assignment, answers: Answers) -> list[Any]:
        """An unanswered comment is an empty text, so that typing and deleting changes nothing."""
        questions = assignment.member.campaign.questions
        blank = {one.field: "" if isinstance(one, Comment) else None for one in questions}
        return [
            self.as_stored(answers.get(candidate, blank)[question.field])
            for candidate in assignment.shown_order
            for question in questions
        ]

    def check(self, assignment: Assignment, position: int, value: Any) -> None:
        if value is None:
            return
        questions = assignment.member.campaign.questions
        row, column = divmod(position, len(questions))
        question = questions[column]
        if fault := cleaning.fault(question, value):
            raise Refusal(f"Field {position}, {question.field}: {fault}")
        if isinstance(question, Spans):
            text = assignment.task.candidate_texts[assignment.shown_order[row]]
            cleaning.check_ends(question, value, text)

    def as_stored(self, value: Any) -> Any:
        """A list is sorted, since the order of its options or spans means nothing."""
        if isinstance(value, list):
            distinct = {_sort_key(one): one for one in value}
            return [distinct[key] for key in sorted(distinct)]
        return value.replace("\r\n", "\n").strip() if isinstance(value, str) else value

    def describe(self, assignment: Assignment, values: list[list[FieldValue]]) -> dict[str, object]:
        return {}


def _sort_key(one: Any) -> Any:
    return (one["start"], one["end"], one["label"]) if isinstance(one, dict) else one
