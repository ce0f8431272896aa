"""Every version of a translation, with what changed and what reviewers said."""

from dataclasses import dataclass

from annotation.models import Review, Translation, Version
from annotation.setup.diffs import word_diff


@dataclass(frozen=True)
class Change:
    label: str
    pieces: list[tuple[str, str]]  # ("same", "removed" or "added", text)


@dataclass(frozen=True)
class Entry:
    version: Version
    changes: list[Change]
    reviews: list[tuple[Review, list[tuple[str, str]]]]  # each with its (label, comment) pairs


def box_labels(translation: Translation) -> list[str]:
    *turns, _ = translation.task.translation_source.boxes
    return [f"{n}. {turn['speaker']}".strip() for n, turn in enumerate(turns, 1)] + ["Summary"]


def history(translation: Translation) -> list[Entry]:
    labels = box_labels(translation)
    ordered = translation.versions.select_related("author__person").order_by("number")
    entries: list[Entry] = []
    before: list[str] = []
    for version in ordered.prefetch_related("segments", "reviews__comments"):
        texts = [s.text for s in sorted(version.segments.all(), key=lambda s: s.position)]
        changes = [
            Change(label, word_diff(old, new))
            for label, old, new in zip(labels, before or texts, texts, strict=True)
            if old != new
        ]
        reviews = [
            (review, [(labels[c.position], c.text) for c in review.comments.all()])
            for review in sorted(version.reviews.all(), key=lambda review: review.pk)
        ]
        entries.append(Entry(version, changes, reviews))
        before = texts
    return entries
