"""The job that machine-translates a few chats, and then queues itself behind other work."""

from collections.abc import Callable, Sequence
from typing import Protocol

from annotation.kinds.translation import machine_translation
from annotation.kinds.translation.machine_translation.backlog import Backlog
from annotation.kinds.translation.machine_translation.cleaning import cleaned
from annotation.models import TranslationSetup, TranslationSource
from annotation.models.translations import MachineTranslation
from corpora.codemix.languages import Language
from generation.languages import for_model
from generation.ml.text_models.settings import Decoding
from generation.models import Job
from generation.queue import jobs

CHATS_PER_JOB = 8


class Translator(Protocol):
    @property
    def revision(self) -> str: ...

    def translate(self, texts: Sequence[str], decoding: Decoding) -> list[str]: ...


def write(job: Job, load: Callable[[str], Translator]) -> None:
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=job.subject)
    campaign, model, backlog = setup.campaign, setup.draft_model, Backlog(setup)
    if not model or setup.endpoint_use_id or campaign.is_over or not backlog.wanted:
        return
    translator = load(model)
    written = machine_translation.written_by(model).filter(revision=translator.revision)
    done = set(written.filter(task__campaign=campaign).values_list("task", flat=True))
    due = [task for task in backlog.wanted if task not in done]
    # Chats that someone is waiting for go first and alone, so that the wait is short.
    awaited = set(backlog.held_back.values_list("task", flat=True))
    chunk = ([task for task in due if task in awaited] or due)[:CHATS_PER_JOB]
    sources = {
        source.task_id: [box["text"] for box in source.boxes]
        for source in TranslationSource.objects.filter(task__in=chunk)
    }
    every = [text for own in sources.values() for text in own]
    translated = _translated(translator, every, campaign.language)
    made = [
        MachineTranslation(
            task_id=task,
            model=model,
            revision=translator.revision,
            texts=[translated.get(text, "") for text in own],
        )
        for task, own in sources.items()
    ]
    with jobs.saving(job):
        MachineTranslation.objects.bulk_create(made, ignore_conflicts=True)
        if len(due) > len(chunk):
            machine_translation.request(campaign)


def _translated(
    translator: Translator, sources: Sequence[str], language: Language
) -> dict[str, str]:
    distinct = [source for source in dict.fromkeys(sources) if source.strip()]
    decoding = Decoding(language=for_model(language))
    texts = translator.translate(distinct, decoding) if distinct else []
    return {
        source: cleaned(source, text, "", language)
        for source, text in zip(distinct, texts, strict=True)
    }
