"""Read the current text of many translations, with a few queries for each chunk."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, QuerySet, Value, When
from django.db.models.functions import Coalesce

from annotation.models import Campaign, Segment, TagCorrection, Translation, Version
from annotation.models.translations import COUNTED, InitialText
from corpora.formats.chats import ChatRecord
from corpora.formats.references import joined
from corpora.formats.turns import Turn

PER_CHUNK = 200


@dataclass(frozen=True)
class Box:
    speaker: str
    source: str
    text: str
    is_suggested: bool


@dataclass(frozen=True)
class CurrentText:
    translation: Translation
    boxes: list[Box]  # the turns, and then the summary
    corrections: list[TagCorrection]  # oldest first

    @property
    def turns(self) -> list[Box]:
        return self.boxes[:-1]

    @property
    def summary(self) -> Box:
        return self.boxes[-1]

    @property
    def translator_id(self) -> int | None:
        assignment = self.translation.assignment
        return assignment.member_id if assignment else None

    @property
    def initial_text(self) -> InitialText | None:
        return getattr(self.translation.assignment, "initial_text", None)

    @property
    def references(self) -> list[str]:
        """A chat may have gained its summary after it became a task, unless that was corrected."""
        task = self.translation.task
        first = self.summary.source if task.correction_id else task.document.summary
        return joined(first, task.document.other_summaries)

    def as_record(self) -> ChatRecord:
        chat = self.translation.task.document
        return ChatRecord(
            place=f"chat {chat.external_id}",
            id=chat.external_id,
            has_own_id=True,
            turns=[Turn(box.speaker, box.source) for box in self.turns],
            summary=self.summary.source if self.translation.task.correction_id else chat.summary,
            translation=[box.text for box in self.turns],
            translated_summary=self.summary.text,
            other_summaries=chat.other_summaries,
        )


def counted(campaign: Campaign, *, include_unreviewed: bool) -> QuerySet[Translation]:
    """The translations that exports and statistics cover. Never those that were sent back."""
    waiting = [Translation.Status.IN_REVIEW] if include_unreviewed else []
    return Translation.objects.filter(
        COUNTED, task__campaign=campaign, status__in=[*Translation.FINAL, *waiting]
    )


def with_draft_group(translations: QuerySet[Translation]) -> QuerySet[Any]:
    """Adds `draft_group`, which is None for an imported translation."""
    # Work from before initial texts were recorded has none.
    own = Coalesce("assignment__initial_text__group", Value(InitialText.Group.FREE.value))
    return translations.annotate(draft_group=Case(When(assignment__isnull=False, then=own)))


def in_chunks(translations: QuerySet[Translation]) -> Iterator[list[CurrentText]]:
    """In the corpus's order, so a chat's translations are neighbours."""
    ids = list(translations.order_by("task__document", "pk").values_list("pk", flat=True))
    for start in range(0, len(ids), PER_CHUNK):
        yield load(translations.filter(pk__in=ids[start : start + PER_CHUNK]))


def load(chosen: QuerySet[Translation]) -> list[CurrentText]:
    related = chosen.select_related(
        "assignment__initial_text__machine_translation",
        "task__translation_source",
        "task__document",
    )
    translations = list(related.order_by("task__document", "pk"))
    written = segments({t.pk: t.version_number for t in translations})
    corrections = defaultdict(list)
    for correction in TagCorrection.objects.filter(translation__in=translations).order_by("pk"):
        corrections[correction.translation_id].append(correction)
    chunk = []
    for translation in translations:
        pairs = zip(translation.task.translation_source.boxes, written[translation.pk], strict=True)
        boxes = [Box(box["speaker"], box["text"], text, bool(used)) for box, (text, used) in pairs]
        chunk.append(CurrentText(translation, boxes, corrections[translation.pk]))
    return chunk


def segments(numbers: Mapping[int, int]) -> dict[int, list[tuple[str, str]]]:
    """Each translation's (text, suggestion) by box, given its version number.

    The caller gives the numbers, so a submit in between cannot pair new text with an old status.
    """
    every = Version.objects.filter(translation__in=numbers)
    owners = {
        pk: translation
        for pk, translation, number in every.values_list("pk", "translation", "number")
        if number == numbers[translation]
    }
    found = defaultdict(list)
    rows = Segment.objects.filter(version__in=owners).order_by("version", "position")
    for version, text, suggestion in rows.values_list("version", "text", "suggestion"):
        found[owners[version]].append((text, suggestion))
    return found
