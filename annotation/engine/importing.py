"""Decide what becomes of answers that were collected elsewhere, by the rules of any other.

Nothing here writes. `staged_answers.py` carries the plan out.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotation.engine import gates, leases
from annotation.errors import Conflict
from annotation.models import Campaign, Member, Seat, Task

Values = dict[int, tuple[Any, ...]]  # by candidate, in the order of the campaign's questions


@dataclass(frozen=True, slots=True)
class OutsideAnswer:
    """All that one voter said about one task."""

    place: str
    voter: str
    task_id: int
    values: Values
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass
class Plan:
    """What becomes of each answer."""

    voters: dict[str, Member]  # the imported ones so far, by their names in this file
    rewinds: int  # the campaign's, which rise when a lead's change frees or adds seats
    new: list[OutsideAnswer] = field(default_factory=list)
    # How many of those get a seat. The others' tasks are full, or their voters are excluded.
    counted: int = 0
    staged_ids: tuple[int, int] = (0, 0)  # of their first and last assignment
    on_gold: list[OutsideAnswer] = field(default_factory=list)
    # A file cannot show which text of a corrected source its voters saw.
    on_changed_source: list[OutsideAnswer] = field(default_factory=list)
    stored_already: list[OutsideAnswer] = field(default_factory=list)
    conflicting: list[OutsideAnswer] = field(default_factory=list)
    new_voters: list[str] = field(default_factory=list)
    renamed: list[Member] = field(default_factory=list)  # from their e-mail address to their id
    # The ids of those whose answers count under their e-mail address as well.
    twice: list[str] = field(default_factory=list)

    def is_excluded(self, voter: str) -> bool:
        return voter in self.voters and self.voters[voter].status == Member.Status.EXCLUDED


def basis(campaign: Campaign) -> tuple[object, ...]:
    """All that a plan rests on but its seats. Read it before matching, and again after `lock`."""
    if campaign.pk:
        gates.require_same_questions(campaign)  # the file was read for them
        campaign.refresh_from_db()
    special = campaign.tasks.filter(~Q(gold_use="") | Q(correction__isnull=False))
    return (
        campaign.is_over,
        campaign.overlap,
        campaign.asks_about_pairs and sorted(campaign.tasks.values_list("pk")),
        set(special.values_list("pk", "gold_use", "correction")),
        set(imported_voters(campaign).values_list("pk", "outside_id", "status")),
        set(campaign.judges.values_list("name")),
        campaign.erased_names.count(),
    )


def plan(
    campaign: Campaign,
    answers: Sequence[OutsideAnswer],
    stored: Mapping[tuple[int, int], Values],
    *,
    emails: Mapping[str, str],
    coming: Sequence[Task],
) -> Plan:
    """Seats go in the order given.

    `stored` holds the campaign's latest answers, by member and task. `emails` are by voter.
    `coming` are the unsaved tasks that the same import adds, under ids that no others have.
    """
    if campaign.is_over:
        raise Conflict("the campaign is closed, so it takes no more votes; reopen it first")
    made = Plan({one.outside_id: one for one in imported_voters(campaign)}, campaign.rewinds)
    _rename_emails_to_ids(made, emails)
    gold = set(campaign.standing_tasks.exclude(gold_use="").values_list("pk", flat=True))
    is_changed = Q(correction__isnull=False) | Q(gold_use__in=Task.RETIRED)
    changed = set(campaign.tasks.filter(is_changed).values_list("pk", flat=True))
    changed |= {task.pk for task in coming if task.correction_id or task.is_retired}
    free = Counter({task.pk: campaign.overlap + task.extra_seats for task in coming})
    for is_free in (Q(state__in=Seat.FREE), Q(assignment__in=leases.overdue())):
        free.update(dict(campaign.seats.filter(is_free).values_list("task").annotate(Count("pk"))))
    # Match members by any name, so that importing the campaign's own export adds no votes.
    namesakes, new_names = defaultdict(set), {one.pk: one.outside_id for one in made.renamed}
    names = campaign.members.values_list("pk", "outside_id", "person__username", "pseudonym")
    for pk, outside_id, username, pseudonym in names:
        for name in (new_names.get(pk) or outside_id or username, pseudonym):
            namesakes[name].add(pk)

    for answer in answers:
        keys = ((member, answer.task_id) for member in namesakes[answer.voter])
        earlier = [stored[key] for key in keys if key in stored]
        if answer.task_id in gold:
            made.on_gold.append(answer)
        elif earlier:
            (made.stored_already if answer.values in earlier else made.conflicting).append(answer)
        elif answer.task_id in changed:
            made.on_changed_source.append(answer)
        else:
            made.new.append(answer)
            if free[answer.task_id] and not made.is_excluded(answer.voter):
                free[answer.task_id] -= 1
                made.counted += 1
    made.new_voters = sorted({answer.voter for answer in made.new} - made.voters.keys())
    return made


def lock(campaign: Campaign) -> None:
    """Lock all that changes a plan's `basis`. The caller is in a transaction, with no lock yet."""
    voters = imported_voters(campaign).order_by("pk")
    while True:
        with transaction.atomic():
            locked = len(voters.select_for_update(no_key=True).values_list("pk"))
            campaign.corpus.lock()
            if voters.count() == locked:
                break
            # Another import added voters. Start again, since members are locked before the corpus.
            transaction.set_rollback(True)
    gates.require_same_questions(campaign)


def imported_voters(campaign: Campaign) -> QuerySet[Member]:
    return campaign.members.filter(origin=Member.Origin.IMPORTED)


def _rename_emails_to_ids(made: Plan, emails: Mapping[str, str]) -> None:
    for name, email in emails.items():
        if name == email or not (voter := made.voters.get(email)):
            continue
        if name not in made.voters:
            voter.outside_id = name
            made.voters[name] = made.voters.pop(email)
            made.renamed.append(voter)
        elif not (made.is_excluded(email) or made.is_excluded(name)):
            made.twice.append(name)
