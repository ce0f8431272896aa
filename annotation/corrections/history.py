"""A source as it stands in a campaign, with each of its versions and what changed in it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Max

from annotation.corrections import correcting, impact, texts
from annotation.corrections.impact import Impact
from annotation.corrections.texts import Text
from annotation.corrections.withdrawing import RESTORED, WITHDREW
from annotation.models import (
    Assignment,
    AuditEntry,
    Campaign,
    Revision,
    SourceVersion,
    Task,
    Translation,
    Withdrawal,
)
from corpora.models import Document


@dataclass(frozen=True)
class Entry:
    number: int
    text: Text
    answers: int  # that saw it, at their latest revision
    replaced: list[Task]  # the tasks that ended on it, if anyone was given them
    changes: list[list[tuple[str, str]]] | None = None  # from the version before
    is_redone: bool | None = None
    note: str = ""
    author: str | None = None
    created_at: datetime | None = None


@dataclass(frozen=True)
class Standing:
    document: Document
    tasks: list[Task]
    version: int
    text: Text
    impact: Impact
    withdrawal: Withdrawal | None
    obstacle: str  # to a correction
    history: list[Entry]  # newest first

    @property
    def is_withdrawn(self) -> bool:
        return self.withdrawal is not None


def of(campaign: Campaign, document: Document) -> Standing:
    tasks = texts.tasks_of(campaign, document)
    shown = texts.of(tasks[0]) if tasks else Text(document.source, [], None)
    return Standing(
        document=document,
        tasks=tasks,
        version=tasks[0].source_version if tasks else 1,
        text=shown,
        impact=impact.of(tasks),
        withdrawal=campaign.withdrawals.filter(document=document).first(),
        obstacle=correcting.obstacle(campaign, document),
        history=_entries(campaign, document, shown)[::-1],
    )


def had_earlier_task(assignment: Assignment) -> bool:
    """Whether this person was given the task that this one replaced."""
    task = assignment.task
    if not task.correction_id or task.is_retired:
        return False
    replaced = Task.objects.filter(
        campaign=task.campaign_id, document=task.document_id, pair=task.pair, gold_use=Task.REPLACED
    )
    return Assignment.objects.filter(task__in=replaced, member=assignment.member_id).exists()


def changed_since(moments: Mapping[int, datetime]) -> set[int]:
    """The ids of the campaigns whose sources are not as they were at their moment."""
    ids, changed = list(moments), set()
    for model in (SourceVersion, Withdrawal):
        own = model.objects.filter(campaign__in=ids).values_list("campaign")
        changed |= {pk for pk, last in own.annotate(Max("created_at")) if last > moments[pk]}
    # Restoring deletes the withdrawal, so only the log shows it. One that undid a withdrawal of
    # the same period changed nothing.
    restored: Counter[int] = Counter()
    logged = AuditEntry.objects.filter(campaign__in=ids, action__in=(WITHDREW, RESTORED))
    for pk, action, moment in logged.values_list("campaign", "action", "created_at"):
        if moment > moments[pk]:
            restored[pk] += 1 if action == RESTORED else -1
    return changed | set(+restored)


def _entries(campaign: Campaign, document: Document, shown: Text) -> list[Entry]:
    own = campaign.source_versions.filter(document=document).select_related("author")
    versions, tasks = list(own.order_by("number")), campaign.tasks.filter(document=document)
    latest = Revision.objects.filter(
        assignment__task__in=tasks, number=F("assignment__revision_number")
    )
    answers = Counter(latest.values_list("source_version", flat=True))
    answers[1] += Translation.objects.filter(task__in=tasks, assignment=None).count()
    ended = tasks.filter(gold_use=Task.REPLACED, assignments__isnull=False).distinct()

    def about(number: int, text: Text) -> tuple[int, Text, int, list[Task]]:
        return (
            number,
            text,
            answers[number],
            list(ended.filter(source_version=number).order_by("pk")),
        )

    if not versions:
        return [Entry(*about(1, shown))]
    source = Task(document=document, shows_translation=versions[0].is_translation).source
    summary = None if versions[0].summary is None else document.summary
    entries = [Entry(*about(1, Text(source, [], summary)))]
    for one in versions:
        text = Text(one.source, one.turns, one.summary)
        entries.append(
            Entry(
                *about(one.number, text),
                changes=text.changes_from(entries[-1].text),
                is_redone=one.is_redone,
                note=one.note,
                author=one.author.username if one.author else None,
                created_at=one.created_at,
            )
        )
    return entries
