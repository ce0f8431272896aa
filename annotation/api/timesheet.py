"""Each person's work in a period, for paying them."""

from django.http import StreamingHttpResponse

from annotation.accounts import access
from annotation.api.calls import Call, checked
from annotation.api.common import MemberShape
from annotation.api.routing import Download, Routes
from annotation.api.shapes import about
from annotation.exports.timesheet import TimesheetForm, download
from annotation.models import Campaign
from annotation.monitoring.timesheet import LONG_SUBMIT_HOURS, Timesheet

routes = Routes("Annotators", access.campaign_led_by)


class TimesheetQuery:
    form = TimesheetForm


class WorkDone:
    tasks: int = about("First submitted in the period, whether or not they count in the results.")
    gold_tasks: int = about("Those of them that were quiz tasks or hidden checks.")
    words: int = about("That those tasks gave them to judge or to translate.")
    corrections: int = about("Later submits. They add time, and no task or word.")
    active_seconds: int
    active_hours: str = about("A decimal with two places.")
    long_submits: int = about(f"Submits that report more than {LONG_SUBMIT_HOURS} hours each.")
    reviews: int = about("Decisions on translations. They are not timed.")


class TimesheetLine:
    member: MemberShape
    work: WorkDone
    amount: str | None = about("A decimal with two places. Null without a rate.")


class TimesheetShape:
    lines: list[TimesheetLine] = about("For each person who did something, by name.")
    total: WorkDone
    total_amount: str | None


@routes.get("timesheet/", TimesheetShape, query=TimesheetQuery)
def read_timesheet(call: Call, campaign: Campaign) -> Timesheet:
    """Read each person's tasks, words and active hours in a period."""
    return checked(TimesheetForm(call.query), call.query).timesheet(campaign)


@routes.get("timesheet.csv", Download, query=TimesheetQuery)
def download_timesheet(call: Call, campaign: Campaign) -> StreamingHttpResponse:
    """Download the same as CSV."""
    return download(campaign, read_timesheet(call, campaign))
