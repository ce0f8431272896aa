"""The results page of a preference campaign."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.kinds.preference import pairs
from annotation.kinds.preference.report import Report
from annotation.kinds.systems import pages as systems
from annotation.models import Member
from annotation.reports import escaping
from annotation.views.kind_pages import Pages


def results(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    report = Report(pairs.results(campaign))
    paragraph = report.methods(pairs.design(campaign)) if report.sections else ""
    context = {
        "report": report,
        "methods": {"text": paragraph, "LaTeX": escaping.latex(paragraph)},
        "missing": pairs.awaited(campaign),
    }
    return render(request, "preference/results.html", context)


PAGES = Pages(
    results=results,
    tabs={"results": "Results", "systems": "Systems", "sets": "Pairs"},
    routes=systems.ROUTES,
)
