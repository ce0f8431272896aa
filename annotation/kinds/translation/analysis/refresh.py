"""The job that tags what has changed, and then replaces the snapshot."""

import time
from collections.abc import Callable, Sequence

from django.db.models import Count, F, QuerySet
from django.utils import timezone

from annotation.kinds.translation import current_texts
from annotation.kinds.translation.analysis import report, request_refresh, tagging
from annotation.kinds.translation.current_texts import CurrentText
from annotation.models import (
    Campaign,
    ChatEntities,
    Snapshot,
    Tagging,
    Translation,
    TranslationSetup,
)
from generation.models import Job
from generation.queue import jobs

EntityFinder = Callable[[Sequence[str]], list[list[tuple[str, str]]]]

PER_CHUNK_WITH_NER = 20
# After this long the job reports what it has and queues the rest, so other jobs get a turn.
TAGGING_SECONDS = 60


def refresh(job: Job, find_entities: EntityFinder) -> None:
    campaign = Campaign.objects.get(pk=job.subject or 0)
    with jobs.saving(job):
        Snapshot.objects.get_or_create(campaign=campaign)
        snapshot = _locked_snapshot(campaign)
        ticket = snapshot.last_ticket = snapshot.last_ticket + 1
        snapshot.save(update_fields=["last_ticket"])

    # Every change queues a later job, so the job with the highest ticket has seen every change.
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=campaign)
    is_finished = _tag_what_is_due(job, setup, find_entities)
    made, chrf_scores = report.of_campaign(setup, snapshot.chrf_scores)
    with jobs.saving(job):
        as_read = Snapshot.objects.filter(
            campaign=campaign, campaign__stored_language=setup.campaign.stored_language
        )
        as_read.filter(report_ticket__lt=ticket).update(
            report_ticket=ticket, made_at=timezone.now(), report=made, chrf_scores=chrf_scores
        )
        if not is_finished:
            request_refresh(campaign)


def _tag_what_is_due(job: Job, setup: TranslationSetup, find_entities: EntityFinder) -> bool:
    deadline = time.monotonic() + TAGGING_SECONDS
    due = _due(setup)
    size = PER_CHUNK_WITH_NER if setup.uses_ner else current_texts.PER_CHUNK
    for start in range(0, len(due), size):
        if start and time.monotonic() > deadline:
            return False
        chunk = current_texts.load(Translation.objects.filter(pk__in=due[start : start + size]))
        if setup.uses_ner:
            _find_entities(job, chunk, find_entities)
        rows = [tagged.as_row() for tagged in tagging.tag(chunk, setup)]
        with jobs.saving(job):
            _save(setup.campaign, rows)
    return True


def _due(setup: TranslationSetup) -> list[int]:
    every = Translation.objects.filter(task__campaign=setup.campaign_id)
    tagged = every.filter(
        tagging__version_number=F("version_number"),
        tagging__tagger=setup.tagger,
        tagging__used_ner=setup.uses_ner,
    )
    applied = dict(tagged.values_list("pk", "tagging__correction_count"))
    states = _states(setup.campaign, every)
    return [pk for pk, _, corrections in states if applied.get(pk) != corrections]


def _states(campaign: Campaign, translations: QuerySet[Translation]) -> list[tuple[int, int, int]]:
    """Corrections and word tags are only ever added, so their number tells of any change."""
    made = Count("corrections") + campaign.word_tags.count()
    states = translations.values_list("pk", "version_number").annotate(made=made)
    return list(states.order_by("pk"))


def _find_entities(job: Job, chunk: Sequence[CurrentText], find: EntityFinder) -> None:
    sources = {w.translation.task_id: [box.source for box in w.boxes] for w in chunk}
    for task in ChatEntities.objects.filter(task__in=sources).values_list("task", flat=True):
        del sources[task]
    if not sources:
        return
    texts = [text for own in sources.values() for text in own]
    found = dict(zip(texts, find(texts), strict=True))
    rows = [
        ChatEntities(task_id=task, names=[found[text] for text in own])
        for task, own in sources.items()
    ]
    with jobs.saving(job):
        ChatEntities.objects.bulk_create(rows, ignore_conflicts=True)


def _save(campaign: Campaign, rows: Sequence[Tagging]) -> None:
    """Store the rows that are still current, so a slow job cannot undo a faster one's work."""
    _locked_snapshot(campaign)
    setup = TranslationSetup.objects.get(campaign=campaign)
    tagged = Translation.objects.filter(pk__in=[row.translation_id for row in rows])
    states = set(_states(campaign, tagged))
    current = [
        row
        for row in rows
        if (row.translation_id, row.version_number, row.correction_count) in states
        and (row.tagger, row.used_ner) == (setup.tagger, setup.uses_ner)
    ]
    Tagging.objects.filter(translation__in=[row.translation_id for row in current]).delete()
    Tagging.objects.bulk_create(current)


def _locked_snapshot(campaign: Campaign) -> Snapshot:
    return Snapshot.objects.select_for_update().defer("report").get(campaign=campaign)
