"""The replies of the annotator routes, for the schema. Each kind adds its own fields."""

from typing import Any, Literal

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.api.inbox import WithInbox
from annotation.api.kind_routes import with_kinds_fields
from annotation.api.shapes import about, optional

OFFSET = {"type": "integer", "minimum": 0}
SPAN = {
    "type": "object",
    "description": "Offsets count Unicode code points from 0, and the end is not included.",
    "properties": {"start": OFFSET, "end": OFFSET, "label": {"type": "string"}},
    "required": ["start", "end", "label"],
    "additionalProperties": False,
}
ANSWER = {
    "anyOf": [
        {"type": "boolean", "title": "Yes or no"},
        {"type": "integer", "title": "A point of a scale"},
        {"type": "string", "title": "One option, or a comment"},
        {"type": "array", "items": {"type": "string"}, "title": "Several options"},
        {"type": "array", "items": SPAN, "title": "Spans"},
        {"type": "null", "title": "No comment, where it is optional"},
    ]
}


# Written out, since a serializer has fixed keys, and these are each campaign's own.
@extend_schema_field(
    {
        "type": "object",
        "description": "A candidate's `id`, and each question's answer under its key.",
        "properties": {"candidate": {"type": "integer"}},
        "required": ["candidate"],
        "additionalProperties": ANSWER,
    }
)
class CandidateAnswersField(serializers.JSONField):
    pass


class ShownCandidate:
    id: int = about("For submitting. It is not the id that a lead's routes and exports give.")
    text: str


class Turn:
    speaker: str
    text: str


class QuizPlace:
    number: int
    of: int


class FieldValue:
    value: Any = about("An answer as `submit` takes it, a box's text, or null for no answer.")
    suggestion: str
    version: int = about("The `stamp` for an edit that is made over this value.")
    writer: str
    origin: Literal["typed", "reviewer", "stored"]


class SavedEdit:
    position: int
    value: Any
    suggestion: str
    state: Literal["open", "replaced", "discarded"]


class Draft:
    version: int = about("Rises with each change, and never restarts.")
    revision: int
    questions_version: int = about("The first `guideline_version` that has these fields.")
    source_version: int = about("Of the task's source now. Submit the one that was shown.")
    retired: Literal["", "withdrawn", "replaced"] = about("Why an answer cannot count any more.")
    is_skipped: bool
    has_changes: bool = about("Whether a saved edit differs from the stored answer.")
    fields: list[list[FieldValue]] = about("Each field's values, the latest first.")
    discarded: list[SavedEdit] = about("The latest discard's edits, until the next submit.")
    timing: dict[str, float]


class Unfinished:
    assignment: int
    version: int
    went_to_others: bool = about("Otherwise it is answered, and has changes since.")


@with_kinds_fields
class DraftState(WithInbox):
    draft: Draft


class Source:
    turns: list[Turn] = optional("If the source is a chat.")
    source: str = optional("If it is not.")


class Revealed(Source):
    source_version: int = optional("If it has been corrected.")


@with_kinds_fields
class ShownTask(Source):
    id: int
    revision: int
    draft: Draft = optional("Always there, except for a lead who tries the task.")
    candidates: list[ShownCandidate] = optional("If the campaign has questions.")
    quiz: QuizPlace = optional("In the entry quiz.")
    is_redone: bool = optional("If you had this task before its source was corrected.")
    revealed: bool = optional("In place of the source, if that has to be asked for with `reveal`.")


class OwnProgress:
    answered: int
    tasks: int


class Exit:
    code: str
    url: str


class Outcome:
    state: Literal["assigned", "wait", "done"]
    reason: str = optional("Why to wait, or why nothing is left.")
    retry_after: int = optional("In seconds.")


class Next(Outcome, WithInbox):
    assignment: ShownTask = optional()
    progress: OwnProgress
    guideline_version: int
    unfinished: list[Unfinished] = about("Your drafts of tasks that this route will not give.")
    exit: Exit = optional("The way back to Prolific.")
    note: str = optional("To show to a Prolific participant.")


class Answered(WithInbox):
    assignment: ShownTask
    answers: Any = about("`answers` as submitted, or a translation's `{turns, summary}`, or null.")
    unsubmitted_edits: list[SavedEdit]
    progress: OwnProgress


class Submitted(WithInbox):
    revision: int
    counted: bool = about("False for a late answer that found no free seat.")
    next: Next = optional(
        "What `next/` gives, if it was asked for and that route would not refuse."
    )


class Discarded:
    discarded: bool


class Renewed(WithInbox):
    held: bool = about("Whether there was still a lease to extend.")


class Skipped:
    skipped: bool


class Flagged(WithInbox):
    flagged: bool
