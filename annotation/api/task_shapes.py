"""The replies of the annotator routes, for the schema. Each kind of task writes its own."""

from typing import Any, Literal

from annotation.api.shapes import about, optional
from annotation.kinds.translation.checks import Finding


class ShownCandidate:
    id: int = about("For submitting. It is not the id that a lead's routes and exports give.")
    text: str


class Turn:
    speaker: str
    text: str


class QuizPlace:
    number: int
    of: int


class DraftBox:
    text: str
    stamp: int
    suggestion: str
    rivals: list[str]


class FieldValue:
    value: Any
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
    is_skipped: bool
    has_changes: bool = about("Whether a saved edit differs from the stored answer.")
    fields: list[list[FieldValue]] = about("Each field's values, the latest first.")
    discarded: list[SavedEdit] = about("The latest discard's edits, until the next submit.")
    timing: dict[str, float]


class Unfinished:
    assignment: int
    version: int
    went_to_others: bool = about("Otherwise it is answered, and has changes since.")


class Comment:
    position: int = about("Of the box, from 0. The summary is the last.")
    text: str


class Feedback:
    sent_back: bool
    note: str
    comments: list[Comment]


class DraftState:
    draft: Draft
    boxes: list[DraftBox] = optional("Translation: each turn, and then the summary.")
    findings: list[Finding] = optional()
    feedback: Feedback | None = optional()


class ShownTask:
    id: int
    revision: int
    draft: Draft = optional("Always there, except for a lead who tries the task.")
    candidates: list[ShownCandidate] = optional("Admissibility and rating.")
    revealed: bool = optional("Admissibility.")
    quiz: QuizPlace = optional("In the entry quiz.")
    turns: list[Turn] = optional("Translation and rating.")
    summary: str = optional("Translation, as are all the fields below.")
    keep: list[list[dict[str, str]]] = optional()
    suggestions: list[list[str]] = optional()
    machine_draft: list[str] | None = optional()
    feedback: Feedback | None = optional()
    batch: str = optional()
    boxes: list[DraftBox] = optional()
    findings: list[Finding] = optional()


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


class Next(Outcome):
    assignment: ShownTask = optional()
    progress: OwnProgress
    guideline_version: int
    unfinished: list[Unfinished] = about("Your drafts of tasks that this route will not give.")
    exit: Exit = optional("The way back to Prolific.")
    note: str = optional("To show to a Prolific participant.")


class Answered:
    assignment: ShownTask
    answers: Any = about("`answers` as submitted, or a translation's `{turns, summary}`, or null.")
    unsubmitted_edits: list[SavedEdit]
    progress: OwnProgress


class Revealed:
    source: str


class Submitted:
    revision: int
    counted: bool = about("False for a late answer that found no free seat.")


class Discarded:
    discarded: bool


class Renewed:
    held: bool = about("Whether there was still a lease to extend.")


class Skipped:
    skipped: bool


class Flagged:
    flagged: bool
