"""What each person did in a period, for paying them. docs/leads/timesheet.md defines the figures.

Each submit and review belongs to the moment at which it was stored, whatever became of it later.
So two adjoining periods add up to their union.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import ROUND_HALF_UP, Decimal

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from annotation.models import Assignment, Campaign, Member, Review, Revision, Task
from annotation.monitoring.task_words import words_by_task

HUNDREDTH = Decimal("0.01")
SECONDS_AN_HOUR = 3600
# Times come from the annotator's side, so a longer one is pointed out to the lead.
LONG_SUBMIT_HOURS = 2


@dataclass(frozen=True)
class Period:
    """Whole days, with the first and the last included. None leaves that end open."""

    first_day: date | None = None
    last_day: date | None = None
    zone: tzinfo = UTC

    def holds(self, field: str) -> Q:
        within = Q(**{f"{field}__isnull": False})
        if self.first_day:
            within &= Q(**{f"{field}__gte": self._midnight(self.first_day)})
        if self.last_day:
            within &= Q(**{f"{field}__lt": self._midnight(self.last_day + timedelta(days=1))})
        return within

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time.min, self.zone)


@dataclass
class Work:
    tasks: int = 0
    gold_tasks: int = 0
    words: int = 0
    corrections: int = 0
    active_seconds: int = 0
    long_submits: int = 0
    reviews: int = 0

    @property
    def active_hours(self) -> Decimal:
        return _rounded(Decimal(self.active_seconds) / SECONDS_AN_HOUR)

    def add_time(self, seconds: float | None) -> None:
        # Rounded before the sum, so that periods add up exactly.
        self.active_seconds += round(seconds or 0)
        self.long_submits += (seconds or 0) > LONG_SUBMIT_HOURS * SECONDS_AN_HOUR


@dataclass(frozen=True)
class Rates:
    rate: Decimal | None = None
    per: str = "task"
    review_rate: Decimal | None = None

    def amount(self, work: Work) -> Decimal | None:
        if self.rate is None and self.review_rate is None:
            return None
        units = {"task": work.tasks, "word": work.words, "hour": work.active_seconds}[self.per]
        # Divided last, since a third of an hour has no exact decimal.
        earned = (self.rate or Decimal()) * units / (SECONDS_AN_HOUR if self.per == "hour" else 1)
        return _rounded(earned + (self.review_rate or 0) * work.reviews)


@dataclass(frozen=True)
class Line:
    member: Member
    work: Work
    amount: Decimal | None


@dataclass(frozen=True)
class Timesheet:
    period: Period
    rates: Rates
    lines: list[Line]  # of the people who did something, by name

    @property
    def total(self) -> Work:
        sums = Counter[str]()
        for line in self.lines:
            sums.update(vars(line.work))
        return Work(**sums)

    @property
    def total_amount(self) -> Decimal | None:
        """The sum of what each person is paid, after its rounding."""
        nothing = self.rates.amount(Work())
        amounts = (one.amount for one in self.lines if one.amount)
        return None if nothing is None else sum(amounts, nothing)


def timesheet(campaign: Campaign, period: Period, rates: Rates) -> Timesheet:
    people = campaign.members.exclude(origin=Member.Origin.IMPORTED).select_related("person")
    done = {} if campaign.is_simulated else _work_by_member(campaign, people, period)
    lines = [
        Line(one, done[one.pk], rates.amount(done[one.pk])) for one in people if one.pk in done
    ]
    lines.sort(key=lambda line: (line.member.name.casefold(), line.member.pk))
    return Timesheet(period, rates, lines)


def _work_by_member(
    campaign: Campaign, people: QuerySet[Member], period: Period
) -> dict[int, Work]:
    done = defaultdict[int, Work](Work)
    for member, is_gold, words, seconds in _first_submits(campaign, people, period):
        work = done[member]
        work.tasks += 1
        work.gold_tasks += is_gold
        work.words += words
        work.add_time(seconds)
    corrections = Revision.objects.filter(
        period.holds("created_at"), assignment__member__in=people, number__gt=1
    )
    for member, added in corrections.values_list("assignment__member", "correcting_seconds"):
        done[member].corrections += 1
        done[member].add_time(added)
    reviews = Review.objects.filter(period.holds("created_at"), reviewer__in=people)
    for member in reviews.values_list("reviewer", flat=True):
        done[member].reviews += 1
    return done


def _first_submits(
    campaign: Campaign, people: QuerySet[Member], period: Period
) -> Iterator[tuple[int, bool, int, float | None]]:
    submitted = Assignment.objects.filter(period.holds("submitted_at"), member__in=people)
    seconds = F("reading_seconds") + F("answering_seconds")
    first = Revision.objects.filter(assignment=OuterRef("pk"), number=1)
    seen = Subquery(first.values("source_version"))
    # Read first, so that a submit that arrives meanwhile cannot lack its words.
    rows = list(submitted.values_list("member", "gold_use", "task", seen, seconds))
    words = words_by_task(campaign, Task.objects.filter(pk__in=submitted.values("task")))
    for member, gold_use, task, version, taken in rows:
        yield member, bool(gold_use), words[task, version or 1], taken


def _rounded(number: Decimal) -> Decimal:
    return number.quantize(HUNDREDTH, ROUND_HALF_UP)
