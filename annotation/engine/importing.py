"""Store answers that were collected elsewhere, in bulk and by the rules of any other answer."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from annotation.engine import gates, seats
from annotation.errors import Conflict
from annotation.models import Assignment, Campaign, Member, Person, Revision, Seat, Task
from annotation.models.campaigns import PSEUDONYM, new_pseudonym
from corpora.errors import Refusal

MAX_VOTERS = 1000
BATCH = 2000

Values = dict[int, tuple[Any, ...]]  # by candidate, in the order of the campaign's questions


@dataclass(frozen=True)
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

    counted: list[tuple[OutsideAnswer, Seat]] = field(default_factory=list)
    # The task has all its answers and leases, or the voter is excluded.
    uncounted: list[OutsideAnswer] = field(default_factory=list)
    on_gold: list[OutsideAnswer] = field(default_factory=list)
    # A file cannot show which text of a corrected source its voters saw.
    on_changed_source: list[OutsideAnswer] = field(default_factory=list)
    stored_already: list[OutsideAnswer] = field(default_factory=list)
    conflicting: list[OutsideAnswer] = field(default_factory=list)
    new_voters: list[str] = field(default_factory=list)

    @property
    def new(self) -> list[OutsideAnswer]:
        return [answer for answer, _ in self.counted] + self.uncounted


def plan(
    campaign: Campaign, answers: Sequence[OutsideAnswer], stored: Mapping[tuple[int, int], Values]
) -> Plan:
    """Decide what becomes of each answer, without changing anything. Seats go in the order given.

    `stored` holds the campaign's latest answers, by member and task.
    """
    if campaign.is_over:
        raise Conflict("the campaign is closed, so it takes no more votes; reopen it first")
    imported = _imported(campaign)
    gold = set(campaign.standing_tasks.exclude(gold_use="").values_list("pk", flat=True))
    is_changed = Q(correction__isnull=False) | Q(gold_use__in=Task.RETIRED)
    changed = set(campaign.tasks.filter(is_changed).values_list("pk", flat=True))
    # Reopened seats are taken first, from the end, as in `seats.take`.
    free: defaultdict[int, list[Seat]] = defaultdict(list)
    for seat in campaign.seats.filter(state__in=Seat.FREE).order_by("state", "-position"):
        free[seat.task_id].append(seat)
    # Match members by any name, so that importing the campaign's own export adds no votes.
    namesakes = defaultdict(set)
    for member in campaign.members.select_related("person"):
        for name in (member.outside_id or member.person.username, member.pseudonym):
            namesakes[name].add(member.pk)

    made = Plan()
    for answer in answers:
        keys = ((member, answer.task_id) for member in namesakes[answer.voter])
        earlier = [stored[key] for key in keys if key in stored]
        voter = imported.get(answer.voter)
        if answer.task_id in gold:
            made.on_gold.append(answer)
        elif earlier:
            (made.stored_already if answer.values in earlier else made.conflicting).append(answer)
        elif answer.task_id in changed:
            made.on_changed_source.append(answer)
        elif free[answer.task_id] and not (voter and voter.status == Member.Status.EXCLUDED):
            made.counted.append((answer, free[answer.task_id].pop()))
        else:
            made.uncounted.append(answer)
    made.new_voters = sorted({answer.voter for answer in made.new} - imported.keys())
    if (voters := len(imported) + len(made.new_voters)) > MAX_VOTERS:
        raise Refusal(f"that makes {voters:,} imported voters, and the limit is {MAX_VOTERS:,}")
    return made


def lock(campaign: Campaign) -> None:
    """Lock every row that a plan depends on. The caller is in a transaction, with no lock yet."""
    voters = campaign.members.filter(origin=Member.Origin.IMPORTED).order_by("pk")
    while True:
        with transaction.atomic():
            locked = len(voters.select_for_update(no_key=True).values_list("pk"))
            campaign.corpus.lock()
            if voters.count() == locked:
                break
            # Another import added voters. Start again, since members are locked before the corpus.
            transaction.set_rollback(True)
    seats.lock_all_tasks(campaign)
    gates.require_same_questions(campaign)  # the file was matched to them before the lock
    campaign.refresh_from_db()


def rename_emails_to_ids(campaign: Campaign, emails: Mapping[str, str]) -> list[str]:
    """Rename voters who were stored under their email to their id. Call it after `lock`.

    Returns the ids of those whose answers already count under both names.
    """
    imported, twice = _imported(campaign), []
    for name, email in emails.items():
        if name == email or not (voter := imported.get(email)):
            continue
        if name not in imported:
            Member.objects.filter(pk=voter.pk).update(outside_id=name)
        elif Member.Status.EXCLUDED not in (voter.status, imported[name].status):
            twice.append(name)
    return twice


def store(campaign: Campaign, made: Plan) -> list[Revision]:
    """Carry out a plan that was made after `lock`, in the same transaction.

    Returns a revision for each of `made.new`, under which the caller stores its values.
    """
    now, answers = timezone.now(), made.new
    _add_voters(campaign, made.new_voters)
    voters = _imported(campaign)
    assignments = Assignment.objects.bulk_create(
        (
            Assignment(
                task_id=answer.task_id,
                member=voters[answer.voter],
                state=Assignment.State.SUBMITTED,
                shown_order=sorted(answer.values),
                revision_number=1,
                claimed_at=now,
                submitted_at=now,
                as_imported=answer.metadata or None,
            )
            for answer in answers
        ),
        batch_size=BATCH,
    )
    revisions = [Revision(assignment=assignment, number=1) for assignment in assignments]
    Revision.objects.bulk_create(revisions, batch_size=BATCH)
    for (_, seat), assignment in zip(made.counted, assignments, strict=False):
        seat.assignment, seat.state = assignment, Seat.State.TAKEN
    # An upsert, because `bulk_update` writes a CASE for every row.
    Seat.objects.bulk_create(
        [seat for _, seat in made.counted],
        batch_size=BATCH,
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=["assignment", "state"],
    )
    for name, count in Counter(answer.voter for answer in answers).items():
        Member.objects.filter(pk=voters[name].pk).update(answered_count=F("answered_count") + count)
    seats.seats_changed.send(None, campaign=campaign)
    return revisions


def _imported(campaign: Campaign) -> dict[str, Member]:
    return {one.outside_id: one for one in campaign.members.filter(origin=Member.Origin.IMPORTED)}


def _add_voters(campaign: Campaign, names: Sequence[str]) -> None:
    """Each voter gets a new Person, since a name in a file proves nothing about an account."""
    people = Person.objects.bulk_create(
        Person(
            username=f"imported-{secrets.token_hex(8)}",
            password=make_password(None),
            is_active=False,
        )
        for _ in names
    )
    # A voter who comes under a pseudonym keeps it, so that a copied study exports the same votes.
    taken = set(campaign.members.values_list("pseudonym", flat=True))
    kept = set(filter(PSEUDONYM.fullmatch, names)) - taken
    Member.objects.bulk_create(
        Member(
            campaign=campaign,
            person=person,
            origin=Member.Origin.IMPORTED,
            outside_id=name,
            pseudonym=name if name in kept else new_pseudonym(),
            is_admitted=True,
        )
        for name, person in zip(names, people, strict=True)
    )
