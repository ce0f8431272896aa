"""Read an assignment's draft: the stored answer, with the edits made over it.

A draft's version rises with each change and never restarts. A submit or a discard is a *reset*:
the stored answer is shown again. Edits that conflict are all kept, so a field can hold several
values until the person chooses one. The first is shown, and the rest are its conflicting texts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from django.db.models import Q

from annotation.engine import gold_scheduling
from annotation.models import Assignment, Edit, Member, Seat, Task

Origin, State = Edit.Origin, Edit.State
BLANK = (None, "")


@dataclass(frozen=True)
class FieldValue:
    value: Any
    suggestion: str = ""
    version: int = 0
    writer: str = ""
    origin: str = Origin.STORED


class Fields(Protocol):
    """A kind's answer as a list of fields, in the order in which the person sees them."""

    def stored(self, assignment: Assignment) -> list[FieldValue]:
        """What each field holds before any edit."""

    def of_answers(self, assignment: Assignment, answers: Any) -> list[Any]:
        """Each field's value in answers that the kind has cleaned."""

    def check(self, assignment: Assignment, position: int, value: Any) -> None:
        """Refuse a value that this field cannot hold, even in a draft."""

    def as_stored(self, value: Any) -> Any:
        """The value in the form that a submit would store."""

    def describe(self, assignment: Assignment, values: list[list[FieldValue]]) -> dict[str, object]:
        """Anything else that the page shows about a draft with these values."""


@dataclass(frozen=True)
class Unfinished:
    """A draft of a task that `next` will not give again."""

    assignment: int
    version: int
    went_to_others: bool


def values(assignment: Assignment, fields: Fields) -> list[list[FieldValue]]:
    """Each field's distinct values, the latest first."""
    return _values(assignment, fields, open_edits(assignment))


def present(assignment: Assignment, fields: Fields) -> dict[str, object]:
    just_discarded = Q(state=State.DISCARDED, closed_version=last_reset(assignment))
    edits = _edits(assignment, Q(state=State.OPEN) | just_discarded)
    shown = _values(assignment, fields, [edit for edit in edits if edit.state == State.OPEN])
    discarded = {edit.position: edit for edit in edits if edit.state == State.DISCARDED}
    draft = {
        "version": assignment.draft_version,
        "revision": assignment.revision_number,
        "questions_version": assignment.member.campaign.questions_version,
        "source_version": assignment.task.source_version,
        "retired": assignment.task.gold_use if assignment.task.is_retired else "",
        "is_skipped": assignment.state == Assignment.State.SKIPPED,
        "has_changes": assignment.has_draft,
        "fields": [[vars(one) for one in field] for field in shown],
        "discarded": [_listed(edit) for edit in discarded.values()],
        "timing": assignment.draft_timing,
    }
    return {"draft": draft, **fields.describe(assignment, shown)}


def never_submitted(assignment: Assignment) -> list[dict[str, object]]:
    typed = Q(origin=Origin.TYPED) & ~Q(state=State.SUBMITTED)
    return [_listed(edit) for edit in _edits(assignment, typed)]


def unfinished(member: Member) -> list[Unfinished]:
    if member.campaign.is_over or not member.has_drafts:
        return []
    found = []
    drafted = member.assignments.filter(has_draft=True).exclude(state=Assignment.State.LEASED)
    for assignment in drafted.exclude(gold_use=Task.GoldUse.QUIZ):
        if not _can_be_claimed_again(assignment):
            is_answered = assignment.state == Assignment.State.SUBMITTED
            found.append(Unfinished(assignment.pk, assignment.draft_version, not is_answered))
    return sorted(found, key=lambda one: one.assignment)


def last_reset(assignment: Assignment) -> int:
    return int(assignment.draft_resets[-1]["version"]) if assignment.draft_resets else 0


def open_edits(assignment: Assignment) -> list[Edit]:
    return _edits(assignment, Q(state=State.OPEN))


def _can_be_claimed_again(assignment: Assignment) -> bool:
    if assignment.state != Assignment.State.EXPIRED:
        return False
    free = Seat.objects.filter(task=assignment.task_id, state__in=Seat.FREE)
    return free.exists() or (
        bool(assignment.gold_use) and gold_scheduling.can_be_claimed_again(assignment)
    )


def _edits(assignment: Assignment, which: Q) -> list[Edit]:
    """Oldest first. A task that was never autosaved costs no query."""
    if not assignment.draft_version:
        return []
    return list(assignment.edits.filter(which).order_by("version", "pk"))


def _values(
    assignment: Assignment, fields: Fields, edits: Sequence[Edit]
) -> list[list[FieldValue]]:
    reset = last_reset(assignment)
    found: list[list[FieldValue]] = []
    for position, stored in enumerate(fields.stored(assignment)):
        own = [
            FieldValue(edit.value, edit.suggestion, edit.version, edit.writer, edit.origin)
            for edit in reversed(edits)
            if edit.position == position
        ]
        if not own or own[0].version <= reset:
            older = [one for one in own if fields.as_stored(one.value) != stored.value]
            own = [FieldValue(stored.value, stored.suggestion, reset), *older]
        found.append(own)
    return found


def _listed(edit: Edit) -> dict[str, object]:
    return {name: getattr(edit, name) for name in ("position", "value", "suggestion", "state")}
