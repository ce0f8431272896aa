"""Make seats follow a change: of N, of who is excluded, or of which tasks are in the results.

Whatever changes which answers count happens in the caller's transaction, and touches only the
tasks concerned. Free seats change no result, so a new N adds or deletes them in batches.
"""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Greatest

from annotation import audit
from annotation.engine import seats
from annotation.models import Assignment, Campaign, Member, Seat, Task
from corpora import batches
from corpora.batches import Transaction
from corpora.errors import Refusal
from generation.queue.jobs import JobType
from generation.queue.long_writes import LongWrite

IDS = 900  # in one statement


@transaction.atomic
def reseat(campaign: Campaign, tasks: QuerySet[Task] | None = None) -> None:
    """Give these tasks, or else all, their seats, and those to the answers that should count."""
    campaign.corpus.lock()
    _fit(campaign, campaign.tasks.all() if tasks is None else tasks, seats.for_each_task(campaign))
    _announce(campaign)


def seat_late_answers(campaign: Campaign) -> None:
    """Reseat the tasks that have answers without a seat. The caller holds the corpus's lock."""
    waiting = seats.uncounted().filter(member__in=campaign.members.all())
    ids, each = sorted(set(waiting.values_list("task", flat=True))), seats.for_each_task(campaign)
    for chunk in batches.chunks(ids, IDS):
        _fit(campaign, Task.objects.filter(pk__in=chunk), each)
    _announce(campaign)


def follow_status(campaign: Campaign, members: Sequence[Member]) -> None:
    """These people have been excluded, or no longer are."""
    own = Assignment.objects.filter(member__in=members)
    reseat(campaign, Task.objects.filter(pk__in=own.values("task")))


def take_in_older_tasks(campaign: Campaign) -> None:
    """It has just been given tasks that were staged, with their seats, some time ago."""
    seats.rewind(campaign)
    if RESIZING.is_unfinished(campaign):
        RESIZING.request(campaign, rows=0)


def check_overlap(campaign: Campaign, overlap: int) -> None:
    """Refuse one that some tasks are past. It reads every taken seat, so call it with no lock."""
    taken = campaign.seats.filter(state=Seat.State.TAKEN).values("task")
    over = taken.annotate(count=Count("pk") - F("task__extra_seats")).filter(count__gt=overlap)
    if counts := list(over.values_list("count", flat=True)):
        raise Refusal(
            f"the annotators per task cannot be {overlap}: {len(counts)} of the tasks "
            f"already have up to {max(counts)} answers or open leases"
        )


def change_overlap(campaign: Campaign, overlap: int) -> None:
    """No task may ever have more seats than N. The caller holds the corpus's lock.

    So a higher N holds at once, and a lower one only when every task has given up its surplus.
    If a task has filled that in the meantime, N stays as it is.
    """
    campaign.refresh_from_db(fields=["overlap", "task_count"])
    before = campaign.overlap
    campaign.overlap, campaign.coming_overlap = max(before, overlap), overlap
    campaign.save(update_fields=["overlap", "coming_overlap"])
    if overlap > before:
        seat_late_answers(campaign)
    RESIZING.request(campaign, rows=campaign.task_count * campaign.overlap)


def _resize(campaign: Campaign, short: Transaction) -> None:
    each = seats.for_each_task(campaign)
    ids = campaign.tasks.order_by("pk").values_list("pk", flat=True)
    parts = [
        campaign.tasks.filter(pk__range=(chunk[0], chunk[-1]))
        for chunk in batches.weighed(ids, lambda _: campaign.overlap)
    ]
    is_possible = True
    for tasks in parts:
        with short():
            is_possible = _fit(campaign, tasks, each) or each == campaign.overlap
        if not is_possible:
            break
    with short():
        campaign.refresh_from_db(fields=["state"])
        is_undone = each < campaign.overlap and (campaign.is_over or not is_possible)
        if is_undone:
            campaign.coming_overlap = campaign.overlap
            detail = f"It stays {campaign.overlap}, since work went on or ended during the change"
            audit.record("Kept the annotators per task", by=None, campaign=campaign, detail=detail)
        else:
            campaign.overlap, campaign.coming_overlap = each, None
        campaign.save(update_fields=["overlap", "coming_overlap"])
        _announce(campaign)
    if is_undone:
        _resize(campaign, short)
        return
    for tasks in parts:  # whether a task is disputed depends on N
        with short():
            seats.lock_tasks(tasks)
            Assignment.objects.filter(task__in=tasks, is_tallied=True).update(is_tallied=False)


RESIZING = LongWrite(JobType("annotation.change_overlap", queue="default"), Campaign, _resize)


def _fit(campaign: Campaign, tasks: QuerySet[Task], each: int) -> bool:
    """Returns whether each task then has its number of seats, since taken ones always stay."""
    seats.lock_tasks(tasks)
    _unseat_excluded(campaign, tasks)
    lacks = Greatest(F("extra_seats") + each, 0) - Count("seats")
    counted = tasks.filter(gold_use="").values("pk").annotate(lacks=lacks)
    lacking = dict(counted.exclude(lacks=0).values_list("pk", "lacks"))
    seats.add(campaign, sorted(lacking.items()))
    surplus = {pk: -count for pk, count in lacking.items() if count < 0}
    free = seats.free_by_task(tasks) if surplus else {}
    spare = [pk for task, count in surplus.items() for pk in free[task][:count]]
    for chunk in batches.chunks(spare, IDS):
        Seat.objects.filter(pk__in=chunk).delete()
    _seat_waiting(tasks)
    return len(spare) == sum(surplus.values())


def _unseat_excluded(campaign: Campaign, tasks: QuerySet[Task]) -> None:
    excluded = campaign.members.filter(status=Member.Status.EXCLUDED)
    if not excluded.exists():
        return
    held = Seat.objects.filter(task__in=tasks, assignment__member__in=excluded)
    answers = Assignment.objects.filter(pk__in=held.values("assignment"))
    answers.filter(state=Assignment.State.SUBMITTED).update(would_count=True, is_tallied=False)
    held.update(assignment=None, state=Seat.State.NEW)


def _seat_waiting(tasks: QuerySet[Task]) -> None:
    waiting = seats.uncounted().filter(task__in=tasks.filter(gold_use=""))
    line = list(seats.next_in_line(waiting).values_list("pk", "task"))
    if not line:
        return
    # Any that finds its seat refilled is now a late answer.
    marked = waiting.filter(Q(would_count=True) | Q(is_tallied=True))
    marked.update(would_count=False, is_tallied=False)
    free = seats.free_by_task(tasks)
    given = [(free[task].pop(), pk, Seat.State.TAKEN.value) for pk, task in line if free[task]]
    batches.update(Seat, ("assignment", "state"), given)


def _announce(campaign: Campaign) -> None:
    seats.rewind(campaign)
    seats.seats_changed.send(None, campaign=campaign)
