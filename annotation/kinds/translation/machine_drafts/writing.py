"""The job that drafts a few chats, and then queues itself behind other work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.kinds.translation import machine_drafts
from annotation.kinds.translation.versions import one_line
from annotation.models import Assignment, Brief, Campaign, Seat, Task, TranslationSetup
from annotation.models.translations import MachineDraft
from generation import jobs
from generation.models import Job

CHATS_PER_JOB = 8


class Translator(Protocol):
    @property
    def revision(self) -> str: ...

    def translate(self, texts: Sequence[str]) -> list[str]: ...


@dataclass(frozen=True)
class Backlog:
    model_name: str
    chats: int  # that are to start from a draft, and that nobody has been shown yet
    ready: int
    waiting_translators: int
    failure: str


def backlog(campaign: Campaign) -> Backlog | None:
    """None while drafts are off."""
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=campaign)
    if not setup.draft_model or campaign.is_over:
        return None
    wanted = _wanted(setup)
    written = machine_drafts.written_by(setup.draft_model).filter(task__campaign=campaign)
    return Backlog(
        model_name=setup.draft_model_name,
        chats=len(wanted),
        ready=len(set(wanted) & set(written.values_list("task", flat=True))),
        waiting_translators=_held_back(campaign).count(),
        failure=machine_drafts.failure(campaign),
    )


def write(job: Job, load: Callable[[str], Translator]) -> None:
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=job.subject)
    campaign, model = setup.campaign, setup.draft_model
    if not model or campaign.is_over or not (wanted := _wanted(setup)):
        return
    translator = load(model)
    written = machine_drafts.written_by(model).filter(revision=translator.revision)
    done = set(written.filter(task__campaign=campaign).values_list("task", flat=True))
    due = [task for task in wanted if task not in done]
    # Chats that someone is waiting for go first and alone, so that the wait is short.
    awaited = set(_held_back(campaign).values_list("task", flat=True))
    chunk = ([task for task in due if task in awaited] or due)[:CHATS_PER_JOB]
    sources = {
        brief.task_id: [box["text"] for box in brief.boxes]
        for brief in Brief.objects.filter(task__in=chunk)
    }
    translated = _translated(translator, [text for own in sources.values() for text in own])
    made = [
        MachineDraft(
            task_id=task,
            model=model,
            revision=translator.revision,
            texts=[translated.get(text, "") for text in own],
        )
        for task, own in sources.items()
    ]
    with jobs.saving(job):
        MachineDraft.objects.bulk_create(made, ignore_conflicts=True)
        if len(due) > len(chunk):
            machine_drafts.request(campaign)


def _translated(translator: Translator, sources: Sequence[str]) -> dict[str, str]:
    distinct = [source for source in dict.fromkeys(sources) if source.strip()]
    texts = translator.translate(distinct) if distinct else []
    # A model that writes bytes can write a NUL, which PostgreSQL refuses.
    cleaned = (one_line(text.replace("\0", "")) for text in texts)
    return dict(zip(distinct, cleaned, strict=True))


def _wanted(setup: TranslationSetup) -> list[int]:
    """The tasks that are still to be given out with a draft, in their order."""
    has_room = Exists(Seat.objects.filter(task=OuterRef("pk"), state__in=Seat.FREE))
    is_held_back = Q(pk__in=_held_back(setup.campaign).values("task"))
    still_open = Task.objects.filter(has_room | is_held_back, campaign=setup.campaign)
    rows = still_open.order_by("pk").values_list("pk", "document__external_id")
    return [task for task, chat_id in rows if machine_drafts.is_drawn(setup, chat_id)]


def _held_back(campaign: Campaign) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        member__campaign=campaign, state=Assignment.State.LEASED, start=None
    )
