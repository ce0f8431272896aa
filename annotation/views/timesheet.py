"""The timesheet's page and its download."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from annotation import kinds
from annotation.accounts import access
from annotation.exports.timesheet import TimesheetForm, download, time_zones
from annotation.models import Campaign
from annotation.monitoring.timesheet import LONG_SUBMIT_HOURS, Timesheet
from annotation.views.routing import Routes

routes = Routes(access.campaign_led_by)


@routes.get("annotators/timesheet/", "timesheet")
def timesheet(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _page(request, campaign, TimesheetForm(request.GET, label_suffix=""))


@routes.get("annotators/timesheet.csv", "timesheet-csv")
def timesheet_csv(request: HttpRequest, campaign: Campaign) -> HttpResponseBase:
    form = TimesheetForm(request.GET, label_suffix="")
    if not form.is_valid():
        return _page(request, campaign, form)
    return download(campaign, form.timesheet(campaign))


def _page(request: HttpRequest, campaign: Campaign, form: TimesheetForm) -> HttpResponse:
    context: dict[str, Any] = {
        "form": form,
        "kind": kinds.of(campaign),
        "time_zones": time_zones(),
        "long_hours": LONG_SUBMIT_HOURS,
    }
    if form.is_valid():
        sheet = form.timesheet(campaign)
        context |= {"sheet": sheet, "total": sheet.total, "months": _months(sheet)}
    return render(request, "monitoring/timesheet.html", context, status=400 if form.errors else 200)


def _months(sheet: Timesheet) -> list[tuple[str, str, str]]:
    """This month and the last, each with its first and last day."""
    first = timezone.localdate(timezone=sheet.period.zone).replace(day=1)
    following = (first + timedelta(days=31)).replace(day=1)
    day = timedelta(days=1)
    return [
        ("This month", str(first), str(following - day)),
        ("Last month", str((first - day).replace(day=1)), str(first - day)),
    ]
