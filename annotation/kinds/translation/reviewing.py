"""What a reviewer reads and decides, on a page or through the API."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from annotation.kinds.translation import reviews
from annotation.models import Assignment, Campaign, Member, Translation
from corpora.errors import Refusal
from corpora.formats.rows import storable_text


def translations(campaign: Campaign) -> QuerySet[Translation]:
    related = (
        "task__document",
        "assignment__member__person",
        "assignment__seat",
        "assignment__initial_text",
    )
    return Translation.objects.filter(task__campaign=campaign).select_related(*related)


def reports(campaign: Campaign) -> QuerySet[Assignment]:
    """The chats that a translator flagged or skipped."""
    reported = Assignment.objects.filter(
        Q(flags__isnull=False) | Q(state=Assignment.State.SKIPPED), member__campaign=campaign
    )
    return reported.distinct().select_related("member__person", "task__document").order_by("pk")


def decide(
    translation: Translation,
    reviewer: Member,
    *,
    texts: Sequence[str],
    comments: Mapping[int, str],
    note: str,
    **decision: Any,
) -> None:
    """`reviews.decide`, for text as it was typed."""
    if strays := comments.keys() - range(len(translation.task.translation_source.boxes)):
        raise Refusal(f"This chat has no box {min(strays)}.")
    written = {position: storable_text(text, "comment") for position, text in comments.items()}
    reviews.decide(
        translation,
        reviewer,
        texts=[storable_text(text, "translation") for text in texts],
        comments={position: text for position, text in written.items() if text},
        note=storable_text(note, "note"),
        **decision,
    )
