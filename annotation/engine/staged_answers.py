"""Stage an import's answers in short transactions, and then publish or release them.

A staged answer holds a seat as a lease does, so publishing changes only its state. New voters wait
in a hidden campaign. `corpora/staging.py` describes the whole.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.engine import reseating, seats
from annotation.engine.importing import OutsideAnswer, Plan, imported_voters
from annotation.models import Assignment, Campaign, Member, Person, Revision, Seat, Task
from annotation.models.campaigns import PSEUDONYM, new_pseudonym
from corpora import batches
from corpora.staging import Staging, Stale

# Given a revision's id, a candidate's id and the values, for each of them.
AddValues = Callable[[Iterable[tuple[int, int, Sequence[Any]]]], None]
ROWS_PER_ANSWER = 8  # its assignment, revision and seat take as long as that many plain rows
ROWS_PER_VOTER = 10


def rows_of(plan: Plan) -> float:
    return sum(map(_weight, plan.new)) + ROWS_PER_VOTER * len(plan.new_voters)


def hidden_campaign(staging: Staging) -> Campaign:
    """Call it in a batch."""
    settings = {"slug": staging.hidden.slug, "overlap": 1, "lease_minutes": 1}
    return Campaign.with_staging.get_or_create(
        corpus=staging.hidden, state=Campaign.STAGING, defaults=settings
    )[0]


def stage(campaign: Campaign, plan: Plan, staging: Staging, add_values: AddValues) -> None:
    """Annotators may have taken seats since the plan, so this counts its answers again."""
    voters = {name: one.pk for name, one in plan.voters.items()}
    voters |= _stage_voters(campaign, plan, staging)
    now, plan.counted = timezone.now(), 0
    like = Assignment(state=Assignment.STAGED, claimed_at=now, submitted_at=now)
    answers = plan.new
    if rows_of(plan) > batches.ROWS:
        # From the last task back. Otherwise each claim would want a seat of the locked batch.
        answers = sorted(answers, key=lambda one: -one.task_id)
    for chunk in batches.weighed(answers, _weight):
        rows = [
            (
                one.task_id,
                voters[one.voter],
                str(sorted(one.values)),
                batches.as_json(one.metadata or None),
            )
            for one in chunk
        ]
        with staging.batch():
            tasks = {one.task_id for one in chunk}
            if _lock(tasks) < len(tasks):
                raise Stale
            free = seats.free_by_task(tasks)
            ids = batches.insert(like, ("task", "member", "shown_order", "as_imported"), rows)
            revisions = batches.insert(Revision(number=1), ["assignment"], [(pk,) for pk in ids])
            add_values(
                (revision, candidate, values)
                for answer, revision in zip(chunk, revisions, strict=True)
                for candidate, values in answer.values.items()
            )
            taken = [
                (free[one.task_id].pop(), pk, Seat.State.TAKEN.value)
                for one, pk in zip(chunk, ids, strict=True)
                if free[one.task_id] and not plan.is_excluded(one.voter)
            ]
            batches.update(Seat, ("assignment", "state"), taken)
        plan.counted += len(taken)
        plan.staged_ids = plan.staged_ids[0] or ids[0], ids[-1]


def publish(campaign: Campaign, plan: Plan, staging: Staging) -> None:
    """Call it after `importing.lock`, if the plan's basis is the same."""
    batches.update(Member, ["outside_id"], [(one.pk, one.outside_id) for one in plan.renamed])
    if not plan.new:
        return
    if plan.new_voters:
        hidden_campaign(staging).members.update(campaign=campaign)
    counts = Counter(answer.voter for answer in plan.new)
    more = (
        (one.pk, one.answered_count + counts[name])
        for name, one in plan.voters.items()
        if name in counts
    )
    batches.update(Member, ["answered_count"], more)
    # By id and not by member, so that the table is read once, in order. "+ 0" rules out that index.
    in_range = Assignment.with_staged.filter(pk__range=plan.staged_ids).alias(voter=F("member") + 0)
    own = in_range.filter(voter__in=imported_voters(campaign).values("pk"))
    own.filter(state=Assignment.STAGED).update(state=Assignment.State.SUBMITTED, revision_number=1)
    if campaign.rewinds != plan.rewinds or campaign.coming_overlap:
        # Seats have been added or freed by a change that passed the staged answers over.
        reseating.seat_late_answers(campaign)
        plan.counted = own.filter(seat__isnull=False).count()
    elif plan.counted < len(plan.new):  # a lease may have ended since its task was staged
        plan.counted += _seat_waiting(campaign)
    seats.seats_changed.send(None, campaign=campaign)


def staged_in(staging: Staging) -> QuerySet[Assignment]:
    members = Member.objects.filter(campaign__corpus__in=[staging.hidden.pk, staging.target.pk])
    return Assignment.with_staged.filter(member__in=members, state=Assignment.STAGED)


def release_seats(staging: Staging) -> None:
    """Give each back, to any late answer that found it taken."""
    held = Seat.objects.filter(assignment__in=staged_in(staging)).values_list("pk", "task")
    for chunk in batches.chunks(list(held), batches.ROWS // ROWS_PER_ANSWER):
        with staging.batch():
            _lock(tasks := {task for _, task in chunk})
            own = Seat.objects.filter(pk__in=[pk for pk, _ in chunk])
            own.update(assignment=None, state=Seat.State.REOPENED)
            _seat(seats.uncounted().filter(task__in=tasks))


def _weight(answer: OutsideAnswer) -> float:
    return ROWS_PER_ANSWER + len(answer.values)


def _lock(tasks: set[int]) -> int:
    own = Task.objects.filter(pk__in=tasks, gold_use="").order_by("pk")
    return len(own.select_for_update(no_key=True).values_list("pk"))


def _seat_waiting(campaign: Campaign) -> int:
    reopened = campaign.seats.filter(state=Seat.State.REOPENED).values("task")
    waiting = seats.uncounted().filter(task__in=reopened)
    _lock(tasks := set(waiting.values_list("task", flat=True)))
    return _seat(waiting.filter(task__in=tasks))


def _seat(waiting: QuerySet[Assignment]) -> int:
    seated = [one.pk for one in seats.next_in_line(waiting) if seats.take(one)]
    Assignment.objects.filter(pk__in=seated).update(is_tallied=False)
    return len(seated)


def _stage_voters(campaign: Campaign, plan: Plan, staging: Staging) -> dict[str, int]:
    """Each voter gets a new Person, since a name in a file proves nothing about an account."""
    # A voter who comes under a pseudonym keeps it, so that a copied study exports the same votes.
    taken = set(campaign.members.values_list("pseudonym", flat=True))
    pseudonyms = {name: name for name in plan.new_voters if PSEUDONYM.fullmatch(name)}
    pseudonyms = {name: name for name in pseudonyms.keys() - taken}
    taken |= pseudonyms.keys()
    for name in plan.new_voters:
        while name not in pseudonyms:
            if (drawn := new_pseudonym()) not in taken:
                taken.add(pseudonyms.setdefault(name, drawn))
    counts, ids = Counter(answer.voter for answer in plan.new), []
    for names in batches.weighed(plan.new_voters, lambda _: ROWS_PER_VOTER):
        with staging.batch():
            nobody = Person(password=make_password(None), is_active=False)
            usernames = [(f"imported-{secrets.token_hex(8)}",) for _ in names]
            people = batches.insert(nobody, ["username"], usernames)
            ids += batches.insert(
                Member(
                    campaign=hidden_campaign(staging),
                    origin=Member.Origin.IMPORTED,
                    is_admitted=True,
                ),
                ("person", "outside_id", "pseudonym", "answered_count"),
                [(pk, n, pseudonyms[n], counts[n]) for pk, n in zip(people, names, strict=True)],
            )
    return dict(zip(plan.new_voters, ids, strict=True))
