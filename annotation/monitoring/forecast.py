"""When a campaign should finish at its recent pace, or why that cannot be said."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Count, Max, Min, Q
from django.utils import timezone

from annotation.models import Campaign
from annotation.monitoring.activity import DAY, HOUR, answers_given_here
from annotation.monitoring.progress import Progress

FEWEST_ANSWERS = 10
SHORTEST_SPAN = timedelta(minutes=3)
IDLE_AFTER = timedelta(minutes=20)
# People take breaks, so the last hour's pace predicts only work that fits in one sitting.
ONE_SITTING = timedelta(hours=4)
WEEK = 7 * DAY
# Longer than a weekend.
STALLED_AFTER = 3 * DAY


@dataclass(frozen=True)
class Forecast:
    headline: str
    basis: str


def forecast(progress: Progress, *, is_preparing: bool = False) -> Forecast:
    if obstacle := _obstacle(progress, is_preparing):
        return obstacle
    found = _from_pace(progress.campaign, progress.missing_answers, timezone.now())
    if is_preparing:
        return Forecast(found.headline, f"{found.basis} Tasks still being made are not included.")
    return found


def _obstacle(progress: Progress, is_preparing: bool) -> Forecast | None:
    campaign = progress.campaign
    if progress.tasks and not progress.missing_answers and not is_preparing:
        return Forecast("Finished", "Every task has all its answers.")
    if campaign.is_over:
        return Forecast("Closed", "No more answers are taken.")
    if campaign.state == Campaign.State.UNLAUNCHED:
        return Forecast("Not launched", "An estimate follows the first answers.")
    if campaign.state == Campaign.State.PAUSED:
        return Forecast("Paused", "There is no estimate until the campaign resumes.")
    if not progress.missing_answers:
        return Forecast("Not known", "No task is waiting for answers yet.")
    if progress.staffing.is_stuck:
        return Forecast("Not known", "It cannot finish with the people who remain.")
    return None


def _from_pace(campaign: Campaign, missing: int, now: datetime) -> Forecast:
    in_hour, in_week = Q(submitted_at__gt=now - HOUR), Q(submitted_at__gt=now - WEEK)
    seen = answers_given_here(campaign).aggregate(
        first=Min("submitted_at"),
        last=Max("submitted_at"),
        first_in_hour=Min("submitted_at", filter=in_hour),
        in_hour=Count("pk", filter=in_hour),
        in_week=Count("pk", filter=in_week),
    )
    if seen["last"] is None:
        return Forecast("Too early to say", "Nobody has answered a task here yet.")
    is_idle = now - seen["last"] > IDLE_AFTER
    idle = f"Nobody is working: the last answer came {naturaltime(seen['last'])}."

    hourly = None
    if not is_idle and seen["in_hour"] >= FEWEST_ANSWERS:
        span = now - seen["first_in_hour"]
        hourly = seen["in_hour"] / (span / HOUR) if span >= SHORTEST_SPAN else None
    if hourly and (left := HOUR * missing / hourly) <= ONE_SITTING:
        return Forecast(f"In about {_roughly(left)}", f"At {now + left:%H:%M} UTC, {_at(hourly)}.")

    span = min(now - seen["first"], WEEK)
    if span >= DAY and seen["in_week"] >= FEWEST_ANSWERS and now - seen["last"] < STALLED_AFTER:
        daily = seen["in_week"] / (span / DAY)
        days = "day’s" if span.days == 1 else f"{span.days} days’"
        basis = f"At the last {days} pace of {daily:,.0f} answers a day."
        return Forecast(_date(missing / daily, now), f"{basis} {idle}" if is_idle else basis)
    if hourly:
        work = _roughly(HOUR * missing / hourly)
        return Forecast(f"After {work}", f"Of work without a break, {_at(hourly)}.")
    if is_idle:
        return Forecast("Not known", idle)
    return Forecast("Too early to say", "There are too few recent answers to go on.")


def _at(hourly: float) -> str:
    return f"at the current pace of {hourly:,.0f} answers an hour"


def _roughly(length: timedelta) -> str:
    minutes = length / timedelta(minutes=1)
    return f"{max(1, round(minutes))} min" if minutes < 90 else f"{minutes / 60:,.0f} hours"


def _date(days: float, now: datetime) -> str:
    if days > 365:
        return "In over a year"
    end = now + days * DAY
    return "Later today" if end.date() == now.date() else f"Around {end.day} {end:%b}"
