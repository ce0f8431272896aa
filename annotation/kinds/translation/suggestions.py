"""How the team has already translated the same English turns."""

from collections import defaultdict

from django.db.models import Count, Exists, F, OuterRef

from annotation.kinds.translation.versions import source_key
from annotation.models import Segment, Task, Translation
from annotation.models.translations import COUNTED, InitialText

PER_BOX = 3


def for_task(task: Task, *, from_machine: bool = False) -> list[list[str]]:
    """The commonest translations for each box, from finished work on other chats.

    The same chat is left out, so that its two translations are independent. Someone who writes
    freely is offered nothing that began as a machine translation.
    """
    sources = [box["text"] for box in task.translation_source.boxes]
    finished = Translation.objects.filter(
        COUNTED, pk=OuterRef("version__translation"), status__in=Translation.FINAL
    )
    if not from_machine:
        finished = finished.exclude(assignment__initial_text__group=InitialText.Group.DRAFTED)
    same_english = Segment.objects.filter(
        Exists(finished.filter(task__campaign=task.campaign_id).exclude(task=task)),
        source_key__in={source_key(source) for source in sources if source},
        version__number=F("version__translation__version_number"),
    )
    counted = same_english.values_list("source_key", "text").annotate(uses=Count("pk"))
    texts = defaultdict(list)
    for key, text, _ in counted.order_by("-uses", "text"):
        if text and source_key(text) != key:  # copying the English has a key of its own
            texts[key].append(text)
    return [texts[source_key(source)][:PER_BOX] for source in sources]
