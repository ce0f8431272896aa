"""Every version of a translation, with what changed and what reviewers said."""

from dataclasses import dataclass

from django.db.models import Prefetch

from annotation.models import Review, Translation, Version
from annotation.setup.diffs import word_diff


@dataclass(frozen=True)
class Change:
    label: str
    pieces: list[tuple[str, str]]  # ("same", "removed" or "added", text)


@dataclass(frozen=True)
class Entry:
    version: Version
    texts: list[str]
    changes: list[Change]
    reviews: list[tuple[Review, list[tuple[str, str]]]]  # each with its (label, comment) pairs


def labelled_sources(translation: Translation) -> list[tuple[str, str]]:
    """Each box's label, such as "2. Ravi", and its English."""
    *turns, summary = translation.task.translation_source.boxes
    numbered = [(f"{n}. {one['speaker']}".strip(), one["text"]) for n, one in enumerate(turns, 1)]
    return [*numbered, ("Summary", summary["text"])]


def history(translation: Translation) -> list[Entry]:
    labels = [label for label, _ in labelled_sources(translation)]
    ordered = translation.versions.select_related("author__person").order_by("number")
    reviews_in_order = Prefetch("reviews", Review.objects.order_by("pk"))
    entries: list[Entry] = []
    before: list[str] = []
    for version in ordered.prefetch_related("segments", reviews_in_order, "reviews__comments"):
        texts = [s.text for s in sorted(version.segments.all(), key=lambda s: s.position)]
        changes = [
            Change(label, word_diff(old, new))
            for label, old, new in zip(labels, before or texts, texts, strict=True)
            if old != new
        ]
        reviews = [
            (review, [(labels[c.position], c.text) for c in review.comments.all()])
            for review in version.reviews.all()
        ]
        entries.append(Entry(version, texts, changes, reviews))
        before = texts
    return entries
