"""Make, take and give up seats. A seat is room for one counted answer to a task."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.dispatch import Signal

from annotation import sql
from annotation.models import Assignment, Campaign, Member, Seat, Task
from corpora.errors import Refusal

# Sent with `campaign` when the set of counted answers may have changed. It is a signal because
# leases of every campaign expire together, so no one kind can be passed in.
seats_changed = Signal()
# Reopened seats go first ("reopened" sorts after "new"), because every claim looks through them.
TAKE_SEAT = """
    UPDATE annotation_seat SET assignment_id = %(id)s, state = 'taken' WHERE id = (
        SELECT id FROM annotation_seat WHERE task_id = %(task)s AND state IN ('new', 'reopened')
        ORDER BY state DESC, position LIMIT 1)"""


def add_tasks(campaign: Campaign, tasks: Sequence[Task]) -> None:
    """The caller holds the corpus's lock, so seats commit in order and no cursor passes one."""
    follow_sources(campaign, tasks)
    Task.objects.bulk_create(tasks, batch_size=1000)
    offered = [task for task in tasks if not task.gold_use]
    _add_seats(campaign, [(task.pk, campaign.overlap + task.extra_seats) for task in offered])
    Campaign.objects.filter(pk=campaign.pk).update(task_count=F("task_count") + len(offered))


def recount_tasks(campaign: Campaign) -> None:
    """Hidden checks stay in the count that annotators see, or it would give them away."""
    offered = campaign.tasks.filter(gold_use__in=["", Task.GoldUse.CHECK])
    Campaign.objects.filter(pk=campaign.pk).update(task_count=offered.count())


def withdraw_tasks(campaign: Campaign) -> None:
    """Delete all tasks, none of which was claimed. The caller has locked them and the corpus."""
    campaign.seats.all().delete()
    campaign.tasks.all().delete()
    Campaign.objects.filter(pk=campaign.pk).update(task_count=0)


def take(assignment: Assignment) -> bool:
    """Give it a free seat of its task, if there is one. The caller holds the task's lock."""
    assignment.has_seat = bool(sql.execute(TAKE_SEAT, id=assignment.pk, task=assignment.task_id))
    return assignment.has_seat


def vacate(assignment: Assignment) -> None:
    """Pass its seat to a late answer that lacks one, or reopen it. Needs the task's lock."""
    waiting = next_in_line(uncounted()).filter(task_id=assignment.task_id).first()
    state = Seat.State.TAKEN if waiting else Seat.State.REOPENED
    Seat.objects.filter(assignment=assignment).update(assignment=waiting, state=state)
    assignment.has_seat = False
    if waiting:
        Assignment.objects.filter(pk=waiting.pk).update(is_tallied=False)
        seats_changed.send(None, campaign=waiting.member.campaign)


def remove(seats: QuerySet[Seat]) -> None:
    """Delete these seats, and mark their answers `would_count`. Needs their tasks' locks."""
    answers = Assignment.objects.filter(seat__in=seats, state=Assignment.State.SUBMITTED)
    answers.update(would_count=True, is_tallied=False)
    seats.delete()


def lock_all_tasks(campaign: Campaign) -> None:
    list(campaign.tasks.select_for_update(no_key=True).order_by("pk").values_list("pk"))


@transaction.atomic
def reseat(campaign: Campaign, *, overlap: int | None = None) -> None:
    """Make the seats follow a new overlap, or a change in who is excluded."""
    campaign.corpus.lock()
    campaign.refresh_from_db(fields=["overlap"])
    is_new_overlap = overlap not in (None, campaign.overlap)
    campaign.overlap = overlap or campaign.overlap
    campaign.save(update_fields=["overlap"])
    lock_all_tasks(campaign)
    if is_new_overlap:
        tallied = Assignment.objects.filter(member__campaign=campaign, is_tallied=True)
        tallied.update(is_tallied=False)

    # Free seats are made anew. They then lie past every cursor, in the order of the tasks.
    campaign.seats.filter(state__in=Seat.FREE).delete()
    remove(campaign.seats.filter(assignment__member__status=Member.Status.EXCLUDED))
    taken = (
        campaign.study_tasks.annotate(taken=Count("seats") - F("extra_seats"))
        .order_by("pk")
        .values_list("pk", "taken")
    )
    room = {task_id: campaign.overlap - count for task_id, count in taken}
    if overfull := sum(count < 0 for count in room.values()):
        raise Refusal(
            f"the annotators per task cannot be {campaign.overlap}: {overfull} of the tasks "
            f"already have up to {campaign.overlap - min(room.values())} answers or open leases"
        )
    _add_seats(campaign, list(room.items()))
    waiting = uncounted().filter(task__campaign=campaign, task__gold_use="")
    answers = list(next_in_line(waiting))
    # Any that finds its seat refilled is now a late answer.
    waiting.update(would_count=False, is_tallied=False)
    for answer in answers:
        take(answer)
    seats_changed.send(None, campaign=campaign)


def uncounted() -> QuerySet[Assignment]:
    """Answers that have no seat, although their authors are not excluded."""
    seatless = Assignment.objects.filter(state=Assignment.State.SUBMITTED, seat=None, gold_use="")
    return seatless.exclude(member__status=Member.Status.EXCLUDED)


def next_in_line(answers: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Answers in line for a seat: those that had one, then late ones if the campaign is open."""
    may_be_seated = Q(would_count=True) | ~Q(task__campaign__state__in=Campaign.OVER)
    return answers.filter(may_be_seated).order_by("-would_count", "submitted_at", "pk")


def follow_sources(campaign: Campaign, tasks: Sequence[Task]) -> None:
    """A correction or a withdrawal also holds for tasks that are made, or drawn again, later."""
    versions = campaign.source_versions.order_by("number").defer("source", "turns")
    latest = {(one.document_id, one.is_translation): one for one in versions}
    withdrawn = set(campaign.withdrawn)
    for task in tasks:
        if version := latest.get((task.document_id, task.shows_translation)):
            task.correction, task.source_version = version, version.number
        if task.document_id in withdrawn:
            task.former_use, task.gold_use = task.gold_use, Task.WITHDRAWN


def _add_seats(campaign: Campaign, counts: Sequence[tuple[int, int]]) -> None:
    campaign.refresh_from_db(fields=["last_seat_position"])
    tasks = [task for task, count in counts for _ in range(count)]
    numbered = enumerate(tasks, start=campaign.last_seat_position + 1)
    Seat.objects.bulk_create(
        (Seat(campaign=campaign, task_id=task, position=position) for position, task in numbered),
        batch_size=2000,
    )
    campaign.last_seat_position += len(tasks)
    campaign.save(update_fields=["last_seat_position"])
