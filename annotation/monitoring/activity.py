"""Who is at work on a campaign, and when its answers came."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import CharField, Count, Max, Q, QuerySet
from django.db.models.functions import Cast, Left
from django.utils import timezone

from annotation.models import Assignment, Campaign, Member
from annotation.monitoring.progress import study_answers
from annotation.reports.charts import Bar, Chart

ACTIVE_WITHIN = timedelta(minutes=5)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
FEWEST_BARS, MOST_HOURS, MOST_DAYS = 8, 48, 60


@dataclass(frozen=True)
class Presence:
    member: Member
    answers: int
    last_seen: datetime | None

    @property
    def is_active(self) -> bool:
        return bool(self.last_seen and timezone.now() - self.last_seen < ACTIVE_WITHIN)


def presences(campaign: Campaign) -> list[Presence]:
    """The campaign's annotators, the most recently seen first."""
    members = campaign.members.filter(role=Member.Role.ANNOTATOR, status=Member.Status.ACTIVE)
    members = members.exclude(origin=Member.Origin.IMPORTED).order_by("pk")
    counted = Count("seat", filter=Q(state=Assignment.State.SUBMITTED))
    work = Assignment.objects.filter(member__in=members).values_list("member")
    rows = work.annotate(answers=counted).annotate(
        Max("claimed_at"), Max("submitted_at"), Max("lease_ends_at")
    )
    seen = {}
    for member, answers, claimed, submitted, lease_end in rows:
        # The page renews a lease while keys or the pointer move.
        renewed = lease_end and lease_end - timedelta(minutes=campaign.lease_minutes)
        latest = max(moment for moment in (claimed, submitted, renewed) if moment)
        seen[member] = (answers, min(latest, timezone.now()))
    found = [Presence(m, *seen.get(m.pk, (0, None))) for m in members.select_related("person")]
    return sorted(
        found, key=lambda person: -person.last_seen.timestamp() if person.last_seen else 0
    )


def answers_given_here(campaign: Campaign) -> QuerySet[Assignment]:
    """The counted answers with real submit times, which leaves out imported ones."""
    counted = study_answers(campaign).filter(seat__isnull=False)
    return counted.exclude(member__origin=Member.Origin.IMPORTED)


def over_time(campaign: Campaign, *, until_now: bool) -> Chart | None:
    """By the hour while that fits, then by the day."""
    # As text, since SQLite truncates a time by calling Python for every row.
    hour_text = Left(Cast("submitted_at", CharField()), len("2000-01-01 00"))
    rows = answers_given_here(campaign).values_list(hour_text).annotate(Count("pk"))
    counts = {datetime.fromisoformat(text).replace(tzinfo=UTC): count for text, count in rows}
    if not counts:
        return None
    first, last = min(counts), max(counts)
    if until_now and timezone.now() - last < MOST_DAYS * DAY / 2:
        last = max(last, timezone.now().replace(minute=0, second=0, microsecond=0))
    if last - first < MOST_HOURS * HOUR:
        hours = _steps(first, last, HOUR)
        bars = [
            Bar(f"{_day(h)} {h:%H:%M}", counts.get(h, 0), axis_label=f"{h:%H:%M}") for h in hours
        ]
        return _chart("Hour", f"Counted answers in each hour from {bars[0].label} UTC.", bars)
    by_day: Counter[datetime] = Counter()
    for hour, count in counts.items():
        by_day[hour.replace(hour=0)] += count
    days = _steps(min(by_day), last.replace(hour=0), DAY)[-MOST_DAYS:]
    meaning = f"Counted answers on each day from {_day(days[0])} {days[0].year}."
    if earlier := sum(count for day, count in by_day.items() if day < days[0]):
        meaning += f" Another {earlier:,} came before that."
    return _chart("Day", meaning, [Bar(_day(day), by_day[day]) for day in days])


def _steps(first: datetime, last: datetime, step: timedelta) -> list[datetime]:
    count = max((last - first) // step + 1, FEWEST_BARS)
    return [last - back * step for back in reversed(range(count))]


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b}"


def _chart(unit: str, meaning: str, bars: list[Bar]) -> Chart:
    title, axis = "Answers over time", f"{unit} (UTC)"
    return Chart("answers-over-time", title, meaning, axis, "Answers", bars, as_columns=True)
