"""The team's finished translations of turns that are like a chat's."""

from collections.abc import Sequence

from django.db.models import F
from rapidfuzz import fuzz, process, utils

from annotation.models import Campaign, Segment, Translation, TranslationSource
from annotation.models.translations import COUNTED

LATEST_CHATS = 1000
MIN_SIMILARITY = 55  # of 100
MAX_EXAMPLES = 20


class SimilarTurns:
    def __init__(self, campaign: Campaign) -> None:
        finished = Translation.objects.filter(
            COUNTED, task__campaign=campaign, status__in=Translation.FINAL
        )
        tasks = dict(finished.order_by("-pk").values_list("pk", "task")[:LATEST_CHATS])
        sources = TranslationSource.objects.filter(task__in=tasks.values())
        boxes = dict(sources.values_list("task", "boxes"))
        current = Segment.objects.filter(
            version__translation__in=tasks,
            version__number=F("version__translation__version_number"),
        )
        rows = current.order_by("-pk").values_list("version__translation", "position", "text")
        self.turns = [
            (tasks[pk], boxes[tasks[pk]][at]["text"], text) for pk, at, text in rows if text
        ]
        self.english = [utils.default_process(english) for _, english, _ in self.turns]

    def of(self, task: int, texts: Sequence[str]) -> list[tuple[str, str]]:
        """The closest to each text, best first. A chat's own translations are left out."""
        others = {at: one for at, one in enumerate(self.english) if self.turns[at][0] != task}
        closest = (
            process.extractOne(plain, others, scorer=fuzz.ratio, score_cutoff=MIN_SIMILARITY)
            for plain in filter(None, map(utils.default_process, texts))
        )
        ranked = sorted(filter(None, closest), key=lambda match: -match[1])
        return list(dict.fromkeys(self.turns[at][1:] for _, _, at in ranked))[:MAX_EXAMPLES]
