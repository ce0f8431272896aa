"""The state of a campaign's machine translation: what is left, who waits, and a sample."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.kinds.translation import machine_translation
from annotation.kinds.translation.checks import WORD
from annotation.models import Assignment, Campaign, Seat, TranslationSetup
from annotation.models.translations import MachineTranslation

CHATS_READ, BOXES_SHOWN = 8, 5
MIN_WORDS, MAX_COPIED_SHARE = 30, 0.8


@dataclass(frozen=True)
class Backlog:
    """Each part is read when it is first needed, since `wanted` reads every open task."""

    setup: TranslationSetup

    @cached_property
    def failure(self) -> str:
        return machine_translation.failure(self.setup)

    @property
    def held_back(self) -> QuerySet[Assignment]:
        """Leased chats that are not shown until their machine translation is ready."""
        return Assignment.objects.filter(
            member__campaign=self.setup.campaign_id,
            state=Assignment.State.LEASED,
            initial_text=None,
        )

    @cached_property
    def wanted(self) -> list[int]:
        """The open tasks that should get a machine translation, in the order given out."""
        has_room = Exists(Seat.objects.filter(task=OuterRef("pk"), state__in=Seat.FREE))
        is_held_back = Q(pk__in=self.held_back.values("task"))
        still_open = self.setup.campaign.tasks.filter(has_room | is_held_back)
        rows = still_open.order_by("pk").values_list("pk", "document__external_id")
        return [task for task, chat in rows if machine_translation.is_in_share(self.setup, chat)]

    @cached_property
    def tried(self) -> dict[int, bool]:
        """For each wanted task that the model has had, whether that gave a draft."""
        faulty = machine_translation.faults(self.setup).values_list("item", flat=True)
        written = {one.task_id: one.has_turns for one in self._written.only("task", "texts")}
        outcomes = dict.fromkeys(faulty, False) | written
        return {task: outcomes[task] for task in self.wanted if task in outcomes}

    @property
    def ready(self) -> int:
        return sum(self.tried.values())

    @property
    def without_draft(self) -> int:
        return len(self.tried) - self.ready

    @property
    def left(self) -> int:
        return len(self.wanted) - len(self.tried)

    @property
    def sample(self) -> list[tuple[str, str]]:
        """Some of the latest boxes, so that a lead can see whether the model translates at all."""
        return self._latest[:BOXES_SHOWN]

    @property
    def is_mostly_english(self) -> bool:
        """Whether nearly every word of the latest translations is copied from their English."""
        copied = []
        for source, text in self._latest:
            english = set(WORD.findall(source.casefold()))
            copied += [word in english for word in WORD.findall(text.casefold())]
        return len(copied) >= MIN_WORDS and sum(copied) / len(copied) > MAX_COPIED_SHARE

    @property
    def _written(self) -> QuerySet[MachineTranslation]:
        written = machine_translation.written_by(self.setup.draft_model)
        return written.filter(task__campaign=self.setup.campaign_id)

    @cached_property
    def _latest(self) -> list[tuple[str, str]]:
        """Each box's English and its translation, newest chat first."""
        chats = self._written.reverse().values_list("task__translation_source__boxes", "texts")
        pairs = (pair for chat in chats[:CHATS_READ] for pair in zip(*chat, strict=True))
        return [(box["text"], text) for box, text in pairs if box["text"]]


def backlog_of(campaign: Campaign) -> Backlog | None:
    """None for a campaign that is over or uses no machine translation."""
    if campaign.is_over:
        return None
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=campaign)
    return Backlog(setup) if setup.draft_model else None
