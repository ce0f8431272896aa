"""Which machine translations are still to be written, and who is waiting for one."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.kinds.translation import machine_translation
from annotation.kinds.translation.machine_translation import samples
from annotation.models import Assignment, Campaign, Seat, TranslationSetup


@dataclass(frozen=True)
class Backlog:
    """Each part is read when it is first needed, since `wanted` reads every open task."""

    setup: TranslationSetup

    @cached_property
    def failure(self) -> str:
        return machine_translation.failure(self.setup.campaign)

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
    def ready(self) -> int:
        written = machine_translation.written_by(self.setup.draft_model)
        own = written.filter(task__campaign=self.setup.campaign_id).values_list("task", flat=True)
        return len(set(self.wanted) & set(own))

    @cached_property
    def sample(self) -> samples.Sample:
        return samples.latest(self.setup)


def backlog_of(campaign: Campaign) -> Backlog | None:
    """None for a campaign that is over or uses no machine translation."""
    if campaign.is_over:
        return None
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=campaign)
    return Backlog(setup) if setup.draft_model else None
