"""The editor's boxes as the fields of a draft: each turn, and then the summary."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from annotation.engine.drafts import FieldValue
from annotation.engine.text import text_field
from annotation.kinds.translation import versions
from annotation.kinds.translation.machine_translation import initial_texts
from annotation.models import Assignment, Review, Task, Translation
from corpora.errors import Refusal


class Boxes:
    def stored(self, assignment: Assignment) -> list[FieldValue]:
        """The current text, or else the machine translation."""
        if translation := Translation.objects.filter(assignment=assignment).first():
            return [
                FieldValue(s.text, s.suggestion) for s in versions.current_segments(translation)
            ]
        machine_translation = initial_texts.shown_to(assignment)
        return with_texts(assignment.task, machine_translation.texts if machine_translation else [])

    def of_answers(self, assignment: Assignment, answers: dict[str, Any]) -> list[str]:
        return [*answers["turns"], answers["summary"]]

    def check(self, assignment: Assignment, position: int, value: Any) -> None:
        if not isinstance(value, str):
            raise Refusal(f"Box {position} takes a text.")
        text_field().run_validation(value)

    def as_stored(self, value: str) -> str:
        return versions.one_line(value)

    def describe(self, assignment: Assignment, values: list[list[FieldValue]]) -> dict[str, object]:
        feedback = _feedback_on(assignment) if assignment.revision_number else None
        return {**checked(assignment.task, values), "feedback": feedback}


def with_texts(task: Task, texts: Sequence[str]) -> list[FieldValue]:
    """With no texts, every box is empty."""
    count = len(task.translation_source.boxes)
    if len(texts) not in (0, count):
        raise Refusal(f"This chat has {count} boxes, not {len(texts)}.")
    return [FieldValue(text) for text in texts or [""] * count]


def checked(task: Task, values: list[list[FieldValue]]) -> dict[str, object]:
    """Each box with its latest text, and what the checks find in those texts."""
    boxes = [
        {
            "text": latest.value,
            "stamp": latest.version,
            "suggestion": latest.suggestion,
            "rivals": [other.value for other in others],
        }
        for latest, *others in values
    ]
    found = versions.findings(task, [latest.value for latest, *_ in values])
    return {"boxes": boxes, "findings": [asdict(finding) for finding in found]}


def _feedback_on(assignment: Assignment) -> dict[str, object] | None:
    own = Review.objects.filter(version__translation__assignment=assignment)
    review = own.select_related("version__translation").order_by("pk").last()
    if review is None:
        return None
    return {
        "sent_back": review.version.translation.status == Translation.Status.RETURNED,
        "note": review.note,
        "comments": list(review.comments.order_by("position").values("position", "text")),
    }
