"""Change a draft. Requests may arrive twice, late, or from two tabs at once.

A *writer* is one browser tab or API client. An edit, submit or discard may close a saved value
only if its writer had seen that value, so no work is lost unseen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from annotation.engine import drafts, gates
from annotation.engine.drafts import BLANK, Fields, FieldValue
from annotation.engine.locks import lock_task
from annotation.errors import Conflict
from annotation.models import Assignment, Edit
from corpora.errors import Refusal

Origin, State = Edit.Origin, Edit.State
DRAFT_COLUMNS = [
    "draft_version",
    "draft_resets",
    "draft_notice_version",
    "draft_timing",
    "has_draft",
]


@dataclass(frozen=True)
class Change:
    position: int
    value: Any
    sequence: int  # rises with each of its writer's edits
    stamp: int = 0  # the version of the value that this one replaces
    suggestion: str = ""
    settled: Sequence[Any] = field(default_factory=list)  # conflicting texts that it settles


@dataclass(frozen=True)
class Seen:
    """What the writer of a submit or discard had seen: a draft version, and its own edits."""

    version: int
    writer: str = ""
    sequence: int = 0

    def includes(self, version: int, writer: str, sequence: int) -> bool:
        is_own = bool(writer) and writer == self.writer and sequence <= self.sequence
        return is_own or version <= self.version


@transaction.atomic
def save(
    assignment: Assignment,
    fields: Fields,
    changes: Sequence[Change],
    *,
    writer: str,
    revision: int | None = None,
    timing: Mapping[str, float] | None = None,
    guideline_version: int | None = None,
) -> None:
    """Edits that name an outdated `revision` become conflicting texts of the stored answer."""
    _lock(assignment)
    gates.require_questions_of(guideline_version, assignment.member.campaign.questions_version)
    gates.require_same_questions(assignment.member.campaign)
    stored, before = fields.stored(assignment), assignment.draft_version
    edits = list(assignment.edits.filter(position__in=[c.position for c in changes]).order_by("pk"))
    for change in changes:
        if change.position >= len(stored):
            raise Refusal(f"This task has no field {change.position}. They count from 0.")
        for value in (change.value, *change.settled):
            fields.check(assignment, change.position, value)
        earlier = [edit for edit in edits if edit.position == change.position]
        is_repeat = any(e.writer == writer and e.sequence >= change.sequence for e in earlier)
        if not (is_repeat or _is_past(assignment, writer, change.sequence)):
            edited = _Field(assignment, fields, change.position, stored[change.position], earlier)
            edited.write(change, writer)
            if revision is not None and revision < assignment.revision_number:
                edited.show_stored_first(Origin.STORED)
            edits += edited.added
    note_timing(assignment, timing or {})
    if assignment.draft_version > before:
        _note_changes(assignment, fields, stored)


def note_timing(assignment: Assignment, timing: Mapping[str, float]) -> None:
    """The page's stopwatch goes on from here when the task is opened again. Not yet saved."""
    for phase, seconds in timing.items():
        assignment.draft_timing[phase] = max(seconds, assignment.draft_timing.get(phase, 0))


@transaction.atomic
def discard(assignment: Assignment, fields: Fields, seen: Seen | None) -> None:
    """Set the open edits aside, so that the stored answer is shown again."""
    _lock(assignment)
    if seen and is_repeat(assignment, seen):
        return
    edits = drafts.open_edits(assignment)
    if seen:
        _check_seen(assignment, edits, seen)
    if edits:
        _reset(assignment, seen)
        for edit in edits:
            _close(edit, State.DISCARDED if edit.origin == Origin.TYPED else State.REPLACED)
        assignment.has_draft = False
        assignment.save(update_fields=DRAFT_COLUMNS)


def close_all(assignment: Assignment) -> None:
    """Empty a draft whose positions have lost their meaning. The caller holds the task's lock."""
    _reset(assignment, None)
    for edit in drafts.open_edits(assignment):
        _close(edit, State.REPLACED)
    assignment.has_draft = False
    assignment.save(update_fields=DRAFT_COLUMNS)


def follow_reviewer(assignment: Assignment, fields: Fields, positions: Sequence[int]) -> None:
    """Show what a reviewer has just stored in these fields. Typed values become conflicts."""
    _lock(assignment)
    stored, edits = fields.stored(assignment), drafts.open_edits(assignment)
    for position in positions:
        earlier = [edit for edit in edits if edit.position == position]
        _Field(assignment, fields, position, stored[position], earlier).show_stored_first(
            Origin.REVIEWER
        )
    _note_changes(assignment, fields, stored)


def demand_attention(assignment: Assignment) -> None:
    """Refuse submits from writers that have not yet seen something new, such as a review."""
    _lock(assignment)
    assignment.draft_version += 1
    assignment.draft_notice_version = assignment.draft_version
    assignment.save(update_fields=DRAFT_COLUMNS)


def is_repeat(assignment: Assignment, seen: Seen) -> bool:
    """Whether this submit or discard was done already. One that has seen the result is new."""
    return _is_past(assignment, seen.writer, seen.sequence, after_version=seen.version)


def is_latest(assignment: Assignment, seen: Seen) -> bool:
    last = assignment.draft_resets[-1]
    return bool(last["writer"] == seen.writer and last["sequence"] == seen.sequence)


class Submission:
    """What a submit does to the draft. The caller holds the task's lock, and saves."""

    def __init__(
        self, assignment: Assignment, fields: Fields, answers: Any, seen: Seen | None
    ) -> None:
        self.assignment, self.seen = assignment, seen
        self.edits = drafts.open_edits(assignment)
        values = fields.of_answers(assignment, answers)
        self.left_out = [e for e in self.edits if fields.as_stored(e.value) != values[e.position]]
        # A client that saves as it goes and then submits the whole text has lost nothing.
        self.typed_on = [
            edit
            for edit in self.left_out
            if isinstance(edit.value, str)
            and values[edit.position].startswith(fields.as_stored(edit.value))
        ]

    def check_seen(self) -> None:
        if self.seen:
            _check_seen(self.assignment, self.left_out, self.seen)

    def close_edits(self) -> None:
        """If the submit names no draft version, typed values that it left out stay open."""
        _reset(self.assignment, self.seen)
        self.assignment.has_draft = False
        for edit in self.edits:
            if edit not in self.left_out:
                _close(edit, State.SUBMITTED)
            elif (
                self.seen
                or edit.origin != Origin.TYPED
                or edit in self.typed_on
                or edit.value is None
            ):
                _close(edit, State.REPLACED)
            else:
                self.assignment.has_draft = self.assignment.member.has_drafts = True


class _Field:
    """One field's open edits, as a change is made to them."""

    def __init__(
        self,
        assignment: Assignment,
        fields: Fields,
        position: int,
        stored: FieldValue,
        edits: Sequence[Edit],
    ) -> None:
        self.assignment, self.position, self.stored = assignment, position, stored
        self.as_stored = fields.as_stored
        self.edits = [edit for edit in edits if edit.state == State.OPEN]
        self.added: list[Edit] = []

    def write(self, change: Change, writer: str) -> None:
        needless = [self.as_stored(value) for value in (change.value, *change.settled)]
        if self._is_stored_unseen(change, writer) and self.stored.value not in (*needless, *BLANK):
            self._add(self._stored_as(Origin.STORED), drafts.last_reset(self.assignment))
        replaced = [
            edit
            for edit in self.edits
            if edit.version == change.stamp
            # The writer's own earlier edit, whose version it had not yet been told.
            or (edit.writer == writer and edit.version > change.stamp)
            or self.as_stored(edit.value) in (*needless, *BLANK)
        ]
        # Reuse the writer's row. One for each autosave would outgrow the answers a hundredfold.
        own = next((edit for edit in replaced if edit.writer == writer), None)
        edit = own or Edit(assignment=self.assignment, position=self.position, writer=writer)
        edit.value, edit.suggestion = change.value, change.suggestion
        edit.sequence = change.sequence
        self._replace([other for other in replaced if other is not own], edit)

    def show_stored_first(self, origin: str) -> None:
        replaced = [
            edit
            for edit in self.edits
            if edit.origin != Origin.TYPED
            or self.as_stored(edit.value) in (self.stored.value, *BLANK)
        ]
        self._replace(replaced, self._stored_as(origin))

    def _is_stored_unseen(self, change: Change, writer: str) -> bool:
        reset = drafts.last_reset(self.assignment)
        is_in_view = all(
            one["version"] <= change.stamp or one["writer"] == writer
            for one in self.assignment.draft_resets
        )
        leads = all(edit.version < reset for edit in self.edits)
        return bool(self.assignment.revision_number) and leads and not is_in_view

    def _stored_as(self, origin: str) -> Edit:
        return Edit(
            assignment=self.assignment,
            position=self.position,
            value=self.stored.value,
            suggestion=self.stored.suggestion,
            origin=origin,
        )

    def _replace(self, replaced: Sequence[Edit], edit: Edit) -> None:
        self.assignment.draft_version += 1
        for other in replaced:
            _close(other, State.REPLACED)
            self.edits.remove(other)
        self._add(edit, self.assignment.draft_version)

    def _add(self, edit: Edit, version: int) -> None:
        is_new, edit.version = edit.pk is None, version
        edit.save()
        if is_new:
            self.edits.append(edit)
            self.added.append(edit)


def _lock(assignment: Assignment) -> None:
    lock_task(assignment.task_id)
    assignment.refresh_from_db(fields=["state", "revision_number", *DRAFT_COLUMNS])


def _check_seen(assignment: Assignment, edits: Sequence[Edit], seen: Seen) -> None:
    """Refuse if the writer has not seen every reset of the draft and each of these edits."""
    marks = [(edit.version, edit.writer, edit.sequence) for edit in edits]
    marks += [(r["version"], r["writer"], r["sequence"]) for r in assignment.draft_resets]
    marks.append((assignment.draft_notice_version, "", 0))
    if not all(seen.includes(*mark) for mark in marks):
        raise Conflict(
            f"This task has changed since version {seen.version} of its draft. "
            "Read the assignment again."
        )


def _is_past(assignment: Assignment, writer: str, sequence: int, after_version: int = 0) -> bool:
    """Whether the writer has submitted or discarded at this sequence number or a later one."""
    own = (one for one in assignment.draft_resets if writer and one["writer"] == writer)
    return any(sequence <= one["sequence"] and one["version"] > after_version for one in own)


def _reset(assignment: Assignment, seen: Seen | None) -> None:
    assignment.draft_version += 1
    writer, sequence = (seen.writer, seen.sequence) if seen else ("", 0)
    reset = {"version": assignment.draft_version, "writer": writer, "sequence": sequence}
    assignment.draft_resets = [*assignment.draft_resets, reset]


def _close(edit: Edit, state: str) -> None:
    edit.state, edit.closed_version = state, edit.assignment.draft_version
    edit.save(update_fields=["state", "closed_version"])


def _note_changes(assignment: Assignment, fields: Fields, stored: Sequence[FieldValue]) -> None:
    assignment.has_draft = any(
        fields.as_stored(edit.value) != fields.as_stored(stored[edit.position].value)
        for edit in drafts.open_edits(assignment)
    )
    assignment.save(update_fields=DRAFT_COLUMNS)
