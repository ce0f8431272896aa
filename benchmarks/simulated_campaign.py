"""A finished admissibility campaign of any size, with simulated votes, inserted in bulk.

Import it after `django.setup()`, with a migrated database.
"""

import random
from datetime import timedelta
from itertools import product

from django.utils import timezone

from annotation import audit
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import (
    Adjudication,
    Assignment,
    Campaign,
    Flag,
    GoldAnswer,
    GoldReason,
    Member,
    Person,
    Revision,
    Ruling,
    Seat,
    Task,
)
from annotation.questions import answer_store
from annotation.setup import campaigns
from corpora.formats.candidates import CandidateRecord
from corpora.formats.sources import SourceRecord
from generation.importing import import_records
from generation.models import Candidate

LENGTHS = range(7, 14)
VOTES = 5
GOLD_USES = ["example"] * 3 + ["quiz"] * 5 + ["check"] * 12
FLAGGED, ADJUDICATED = 0.03, 0.04  # shares of the tasks
STUDY_DAYS = 10
SOURCE = (
    "The council of town {} said on Monday that it would reopen the old river bridge to buses "
    "and bicycles next spring, after two years of repairs."
)

Truth = dict[int, dict[int, dict[str, bool]]]  # by task, candidate and question


def build(
    slug: str = "paper",
    *,
    sources: int = 500,
    annotators: int = 20,
    seed: int = 0,
    gold_each: int | None = None,
) -> Campaign:
    """Its lead is the admin `lead`. One annotator answers at random, and one always says yes."""
    draw = random.Random(seed)
    records = [record(number) for number in range(sources + len(GOLD_USES))]
    corpus = import_records(slug, records, file_name="simulated.jsonl").corpus
    campaign = campaigns.create(
        slug, kind="admissibility", corpus=corpus, overlap=VOTES, is_simulated=True
    )
    lead, _ = Person.objects.get_or_create(username="lead", defaults={"is_superuser": True})
    campaign.members.create(person=lead, role=Member.Role.LEAD)
    team = _team(campaign, annotators)
    truth = _truth(campaign, draw)
    _make_gold(campaign, truth)
    given = _assign(campaign, team, truth, draw, gold_each)
    _answer(campaign, given, team, truth, draw)
    flagged = draw.sample(given, round(sources * FLAGGED))
    Flag.objects.bulk_create(Flag(assignment=one, reason="A simulated flag.") for one in flagged)
    for task in draw.sample(list(campaign.study_tasks), round(sources * ADJUDICATED)):
        _adjudicate(task, lead, truth)
    campaign.refresh_from_db()
    return campaign


def record(number: int) -> SourceRecord:
    source = SOURCE.format(number)
    candidates = [
        CandidateRecord(" ".join(source.split()[: length - 1]) + ".", length) for length in LENGTHS
    ]
    return SourceRecord(f"line {number + 1}", str(number), True, source, "", candidates)


def _team(campaign: Campaign, size: int) -> list[Member]:
    names = [f"simulated-{number:02}" for number in range(size)]
    Person.objects.bulk_create((Person(username=name) for name in names), ignore_conflicts=True)
    people = Person.objects.in_bulk(names, field_name="username")
    return Member.objects.bulk_create(
        Member(campaign=campaign, person=people[name], pseudonym=f"annotator-{number:08x}")
        for number, name in enumerate(names)
    )


def _truth(campaign: Campaign, draw: random.Random) -> Truth:
    """Longer candidates hold the main idea more often, and some sources are hard throughout."""
    ease = {pk: draw.uniform(-0.15, 0.15) for pk in campaign.tasks.values_list("pk", flat=True)}
    truth: Truth = {pk: {} for pk in ease}
    candidates = Candidate.objects.filter(candidate_set__tasks__campaign=campaign).order_by("pk")
    for task, candidate, position in candidates.values_list(
        "candidate_set__tasks", "pk", "position"
    ):
        rates = (0.55 + 0.05 * position + ease[task], 0.85 + ease[task], 0.965)
        truth[task][candidate] = {
            field: draw.random() < rate for field, rate in zip(FIELDS, rates, strict=True)
        }
    return truth


def _make_gold(campaign: Campaign, truth: Truth) -> None:
    for task, use in zip(campaign.tasks.order_by("-pk"), GOLD_USES, strict=False):
        task.seats.all().delete()
        task.gold_use = use
        task.save(update_fields=["gold_use"])
        GoldAnswer.objects.bulk_create(
            GoldAnswer(task=task, candidate_id=candidate, question=field, value=value)
            for candidate, answers in truth[task.pk].items()
            for field, value in answers.items()
        )
        first = min(truth[task.pk])
        GoldReason.objects.create(task=task, candidate_id=first, text="A simulated reason.")
    offered = campaign.tasks.filter(gold_use__in=["", "check"]).count()
    Campaign.objects.filter(pk=campaign.pk).update(task_count=offered)


def _assign(
    campaign: Campaign, team: list[Member], truth: Truth, draw: random.Random, gold_each: int | None
) -> list[Assignment]:
    """Every seat is taken, and everyone has done the quiz and the hidden checks, or that many."""
    gold = campaign.tasks.filter(gold_use__in=["quiz", "check"]).order_by("-gold_use", "pk")
    pairs = list(product(gold[:gold_each], team))
    pairs += [
        (task, member)
        for task in campaign.study_tasks.order_by("pk")
        for member in draw.sample(team, VOTES)
    ]
    now, given = timezone.now(), []
    for number, (task, member) in enumerate(pairs, start=1):
        at = now - timedelta(days=STUDY_DAYS * (1 - number / len(pairs)))
        seconds = draw.lognormvariate(1.5 if member == team[0] else 3.8, 0.4)
        given.append(
            Assignment(
                task=task,
                member=member,
                state=Assignment.State.SUBMITTED,
                gold_use=task.gold_use,
                shown_order=draw.sample(list(truth[task.pk]), len(LENGTHS)),
                revision_number=1,
                claimed_at=at - timedelta(seconds=seconds),
                revealed_at=at - timedelta(seconds=seconds * 0.7),
                submitted_at=at,
                reading_seconds=seconds * 0.3,
                answering_seconds=seconds * 0.7,
            )
        )
        member.answered_count += task.gold_use != "quiz"
        member.is_admitted = True
    Assignment.objects.bulk_create(given, batch_size=2000)
    Member.objects.bulk_update(team, ["answered_count", "is_admitted"], batch_size=200)
    seats = list(campaign.seats.order_by("task", "position"))
    for seat, assignment in zip(seats, (one for one in given if not one.gold_use), strict=True):
        seat.assignment, seat.state = assignment, Seat.State.TAKEN
    Seat.objects.bulk_create(
        seats, update_conflicts=True, unique_fields=["pk"], update_fields=["assignment", "state"]
    )
    return given


def _answer(
    campaign: Campaign,
    given: list[Assignment],
    team: list[Member],
    truth: Truth,
    draw: random.Random,
) -> None:
    slips = {member: draw.uniform(0.02, 0.1) for member in team} | {team[0]: 0.5}

    def vote(member: Member, right: bool) -> bool:
        return member == team[1] or right != (draw.random() < slips[member])

    revisions = Revision.objects.bulk_create(
        Revision(assignment=one, number=1, guideline_version=campaign.guideline_version)
        for one in given
    )
    rows = (
        (revision.pk, candidate, [vote(one.member, right) for right in answers.values()])
        for one, revision in zip(given, revisions, strict=True)
        for candidate, answers in truth[one.task_id].items()
    )
    answer_store.add(campaign.questions, rows)


def _adjudicate(task: Task, lead: Person, truth: Truth) -> None:
    adjudication = Adjudication.objects.create(task=task, author=lead, note="A simulated ruling.")
    Ruling.objects.bulk_create(
        Ruling(adjudication=adjudication, candidate_id=candidate, question=field, value=value)
        for candidate, answers in truth[task.pk].items()
        for field, value in answers.items()
    )
    audit.record("Adjudicated a set", by=lead, campaign=task.campaign)
