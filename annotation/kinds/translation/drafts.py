"""A translator's unsubmitted text. Edits may arrive twice, late, or from two tabs at once."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from annotation.engine.locks import lock_task
from annotation.errors import Conflict
from annotation.kinds.translation import versions
from annotation.kinds.translation.machine_drafts import starts
from annotation.models import Assignment, DraftBox, Task, Translation
from corpora.errors import Refusal


@dataclass(frozen=True)
class Edit:
    position: int
    text: str
    stamp: int  # of the text that the tab last saw in this box
    suggestion: str
    settled: list[str]  # rival texts that the translator has taken or dismissed


def boxes(assignment: Assignment) -> list[dict[str, Any]]:
    """Each box in the editor: as typed, else as it stands, else as the machine wrote it."""
    machine_draft = starts.shown_to(assignment)
    texts = machine_draft.texts if machine_draft else [""] * len(assignment.task.brief.boxes)
    shown = [DraftBox(text=text) for text in texts]
    if translation := Translation.objects.filter(assignment=assignment).first():
        for segment in versions.standing(translation):
            shown[segment.position].text = segment.text
            shown[segment.position].suggestion = segment.suggestion
    for typed in assignment.draft_boxes.all():
        shown[typed.position] = typed
    return [_shown(box) for box in shown]


def state(assignment: Assignment) -> dict[str, object]:
    return _with_findings(assignment.task, boxes(assignment))


def unsaved_state(task: Task, texts: Sequence[str]) -> dict[str, object]:
    """The state of a draft with these texts, or of an empty one if there are none."""
    count = len(task.brief.boxes)
    if len(texts) not in (0, count):
        raise Refusal(f"This chat has {count} boxes, not {len(texts)}.")
    return _with_findings(task, [_shown(DraftBox(text=text)) for text in texts or [""] * count])


def _shown(box: DraftBox) -> dict[str, Any]:
    return {name: getattr(box, name) for name in ("text", "stamp", "suggestion", "rivals")}


def _with_findings(task: Task, shown: list[dict[str, Any]]) -> dict[str, object]:
    found = versions.findings(task, [box["text"] for box in shown])
    return {"boxes": shown, "findings": [asdict(finding) for finding in found]}


@transaction.atomic
def save(
    assignment: Assignment, edits: Sequence[Edit], *, revision: int, writer: str, sequence: int
) -> None:
    """Apply one tab's edits. `sequence` rises with each save from that tab."""
    lock_task(assignment.task_id)
    assignment.refresh_from_db(fields=["revision_number"])
    if revision != assignment.revision_number:
        raise Conflict("This chat has been submitted from another tab.")
    for edit in edits:
        if edit.position >= len(assignment.task.brief.boxes):
            raise Refusal(f"This chat has no box {edit.position}.")
        box, _ = assignment.draft_boxes.get_or_create(position=edit.position)
        if sequence > box.sequences.get(writer, -1):  # otherwise a repeat, or overtaken
            _apply(box, edit, writer)
            box.sequences[writer] = sequence
            box.save()


def discard(assignment: Assignment) -> None:
    assignment.draft_boxes.all().delete()


def follow_edit(assignment: Assignment, changed: Mapping[int, str]) -> None:
    """A reviewer's text replaces a draft of the same box, which stays beside it as a rival."""
    for box in assignment.draft_boxes.filter(position__in=changed):
        _apply(box, Edit(box.position, changed[box.position], -1, box.suggestion, []), "reviewer")
        box.save()


def _apply(box: DraftBox, edit: Edit, writer: str) -> None:
    overwrites_unseen = box.writer != writer and edit.stamp != box.stamp
    rivals = [*box.rivals, box.text] if overwrites_unseen and box.text.strip() else box.rivals
    box.rivals = [text for text in dict.fromkeys(rivals) if text not in (edit.text, *edit.settled)]
    box.text, box.suggestion, box.writer = edit.text, edit.suggestion, writer
    box.stamp += 1
