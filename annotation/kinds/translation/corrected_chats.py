"""What the correction of a chat means for its boxes, its tags and its translators."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from annotation.engine import drafts
from annotation.kinds.translation import machine_translation, preparation
from annotation.kinds.translation.boxes import Boxes
from annotation.models import Assignment, Campaign, ChatEntities, Tagging, Task, TranslationSource


def why_translations_would_not_fit(
    task: Task, turns: Sequence[tuple[str, str]], summary: str
) -> str:
    """A translation has a text for each box, so it is kept only while every box keeps its place."""
    old, new = _english(task), [*(text for _, text in turns), summary]
    if len(old) != len(new):
        return f"a translation has a box for each turn, and {len(old) - 1} become {len(turns)}"
    changed = [(was, now) for was, now in zip(old, new, strict=True) if was != now]
    if not all(was and now for was, now in changed):
        return "a turn or the summary is added or emptied, and a translation has a box for each"
    if {was for was, _ in changed} & {now for _, now in changed}:
        return "turns change places, and their translations would not"
    return ""


def follow(campaign: Campaign, tasks: Sequence[Task]) -> None:
    """Tags are found with the help of the English, so they are found anew. Corrected ones stay."""
    for task in tasks:
        assert task.correction
        boxes = preparation.boxes_of(task.turns, task.correction.summary or "")
        TranslationSource.objects.update_or_create(task=task, defaults={"boxes": boxes})
    ChatEntities.objects.filter(task__in=tasks).delete()
    Tagging.objects.filter(translation__task__in=tasks).delete()
    machine_translation.request(campaign)


def own_earlier_texts(assignment: Assignment) -> dict[int, str]:
    """By box, what this translator had typed for the same turn before the chat was redone."""
    task = assignment.task
    if not task.correction_id:
        return {}
    earlier = assignment.member.assignments.filter(
        task__document=task.document_id, task__gold_use=Task.REPLACED
    )
    found: dict[int, str] = {}
    for one in earlier.exclude(draft_version=0, revision_number=0).order_by("task"):
        typed = [latest.value for latest, *_ in drafts.values(one, Boxes())]
        (*old, _), (*new, _) = _english(one.task), _english(task)
        places = {len(new): len(old)}  # the summary
        for tag, a, a_end, b, b_end in SequenceMatcher(None, old, new, False).get_opcodes():
            if tag in ("equal", "replace"):
                places |= dict(zip(range(b, b_end), range(a, a_end), strict=False))
        found |= {now: typed[was] for now, was in places.items() if typed[was].strip()}
    return found


def _english(task: Task) -> list[str]:
    return [box["text"] for box in task.translation_source.boxes]
