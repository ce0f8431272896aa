"""The English and the current translation of each box, for learning from the team's work."""

from django.db.models import F, QuerySet

from annotation.models import Campaign, Segment, Translation, TranslationSource
from annotation.models.translations import COUNTED


def finished(campaign: Campaign) -> QuerySet[Translation]:
    return Translation.objects.filter(
        COUNTED, task__campaign=campaign, status__in=Translation.FINAL
    )


def of_latest(translations: QuerySet[Translation], chats: int) -> list[tuple[int, str, str]]:
    """Each filled box's task, English and translation, the newest first."""
    tasks = dict(translations.order_by("-pk").values_list("pk", "task")[:chats])
    sources = TranslationSource.objects.filter(task__in=tasks.values())
    boxes = dict(sources.values_list("task", "boxes"))
    current = Segment.objects.filter(
        version__translation__in=tasks, version__number=F("version__translation__version_number")
    )
    rows = current.order_by("-pk").values_list("version__translation", "position", "text")
    return [(tasks[pk], boxes[tasks[pk]][at]["text"], text) for pk, at, text in rows if text]
