"""Raise a flag, answer it and resolve it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.engine.locks import lock_member
from annotation.errors import Conflict
from annotation.messaging import inbox, texts
from annotation.models import Assignment, Campaign, Flag, Member, Person, Task
from corpora.models import Document

OPEN = Q(resolved_at=None)


@dataclass(frozen=True)
class Counts:
    total: int
    open: int


def within(campaigns: Iterable[Campaign]) -> QuerySet[Flag]:
    # With a join, SQLite would go through all of the campaigns' assignments to find the few flags.
    own = Assignment.objects.filter(pk=OuterRef("assignment"), member__campaign__in=campaigns)
    return Flag.objects.filter(Exists(own))


def of(campaign: Campaign) -> QuerySet[Flag]:
    return _for_showing(within([campaign]))


def on(task: Task) -> QuerySet[Flag]:
    return _for_showing(Flag.objects.filter(assignment__task=task))


def about(campaign: Campaign, document: Document) -> QuerySet[Flag]:
    """On any of its tasks, also those that a correction has replaced."""
    tasks = campaign.tasks.filter(document=document)
    return _for_showing(Flag.objects.filter(assignment__task__in=tasks))


def counts(campaign: Campaign, by: str = "task") -> dict[int, Counts]:
    """For each task that has flags, by its id or by another of an assignment's fields."""
    rows = within([campaign]).values_list(f"assignment__{by}")
    counted = rows.annotate(total=Count("pk"), open=Count("pk", filter=OPEN))
    return {key: Counts(total, still_open) for key, total, still_open in counted}


@transaction.atomic
def raise_on(assignment: Assignment, reason: str) -> None:
    """A retry adds nothing. The same words are a new flag once the first is resolved and read."""
    lock_member(assignment.member_id)  # two tabs may send the same stored request
    if not assignment.flags.filter(OPEN | Q(is_unread=True), reason=reason).exists():
        assignment.flags.create(reason=reason)
        inbox.mark_changed([assignment.member_id])


@transaction.atomic
def handle(
    flag: Flag,
    *,
    by: Member,
    answer: str | None = None,
    is_resolved: bool | None = None,
    version: int | None = None,
) -> None:
    """Set the answer, the state or both. `version` is the one that `by` had in view."""
    flag = Flag.objects.select_for_update(no_key=True).get(pk=flag.pk)
    answer = flag.answer if answer is None else texts.checked(answer, "answer")
    is_resolved = flag.is_resolved if is_resolved is None else is_resolved
    if (flag.answer, flag.is_resolved) == (answer, is_resolved):
        return
    if version not in (None, flag.version):
        raise Conflict("someone answered, resolved or reopened this flag after you opened it")
    acts, now = [], timezone.now()
    if answer != flag.answer:
        acts.append("Answered" if answer else "Took back the answer to")
        flag.answer, flag.is_unread = answer, bool(answer)
        flag.answered_by, flag.answered_at = (by, now) if answer else (None, None)
    if is_resolved != flag.is_resolved:
        acts.append("Resolved" if is_resolved else "Reopened")
        flag.resolved_by, flag.resolved_at = (by, now) if is_resolved else (None, None)
    flag.version += 1
    flag.save()
    author, detail = flag.assignment.member, f"Flag {flag.pk}."
    for act in acts:
        audit.record(f"{act} a flag of", by=by.person, member=author, detail=detail)
    inbox.mark_changed([author.pk])


def resolve_all_on(task: Task, *, by: Person, up_to: int | None) -> int:
    """Leaves alone any with an id above `up_to`, which the lead has not seen. Returns how many."""
    still_open = Flag.objects.filter(OPEN, assignment__task=task)
    if up_to is not None:
        still_open = still_open.filter(pk__lte=up_to)
    inbox.mark_changed(list(still_open.values_list("assignment__member", flat=True)))
    lead = Member.objects.filter(campaign=task.campaign_id, person=by).first()
    return still_open.update(resolved_at=timezone.now(), resolved_by=lead, version=F("version") + 1)


def _for_showing(flags: QuerySet[Flag]) -> QuerySet[Flag]:
    people = ("assignment__member__person", "answered_by__person", "resolved_by__person")
    source = "assignment__task__document__source"
    return (
        flags.select_related(*people, "assignment__task__document")
        .defer(source, "assignment__task__document__original_source")
        .order_by("pk")
    )
