"""The replies of the annotator routes, for the schema. Each kind of task writes its own."""

from typing import Any, Literal

from annotation.api.shapes import about, optional
from annotation.kinds.translation.checks import Finding


class ShownCandidate:
    id: int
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


class DraftState:
    boxes: list[DraftBox] = about("Each turn, and then the summary.")
    findings: list[Finding]


class Comment:
    position: int = about("Of the box, from 0. The summary is the last.")
    text: str


class Feedback:
    sent_back: bool
    note: str
    comments: list[Comment]


class ShownTask:
    id: int
    revision: int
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
    exit: Exit = optional("The way back to Prolific.")
    note: str = optional("To show to a Prolific participant.")


class Answered:
    assignment: ShownTask
    answers: Any = about("`answers` as submitted, or a translation's `{turns, summary}`, or null.")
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
