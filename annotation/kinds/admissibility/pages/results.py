"""The results page of an admissibility campaign."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.exports.downloads import wants_pseudonyms
from annotation.exports.tables import Options
from annotation.kinds.admissibility import fitting, methods, reports
from annotation.kinds.admissibility.comparison import Comparison
from annotation.kinds.admissibility.results import Results, of_verdicts
from annotation.kinds.admissibility.verdict_table import VerdictTable
from annotation.models import Campaign, Member
from annotation.reports import escaping
from annotation.reports.tables import Share
from generation.overgeneration import selecting

LINKED_SETS = 8


def page(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    tallied = VerdictTable(campaign)
    comparison = Comparison.of_campaign(campaign, tallied)
    context = _of_selectors(campaign, comparison)
    if found := of_verdicts(tallied):
        context |= _shown(campaign, found, comparison, pseudonyms=wants_pseudonyms(request.GET))
    return render(request, "admissibility/results.html", context)


def _of_selectors(campaign: Campaign, comparison: Comparison) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "comparison": comparison,
        "backlog": selecting.progress(comparison.sets),
    }
    if row := campaign.selectors.order_by("pk").last():
        parts = {"reading": fitting.reading, "gains": fitting.gains, "weights": fitting.weights}
        shown["fitted"] = {"row": row} | {name: part(row) for name, part in parts.items()}
    return shown


def _shown(
    campaign: Campaign, found: Results, comparison: Comparison, *, pseudonyms: bool
) -> dict[str, Any]:
    linked = found.dawid_skene.tasks[:LINKED_SETS]
    tasks = campaign.tasks.select_related("document").in_bulk(linked)
    paragraph = methods.paragraph(campaign, found, trained_on=comparison.trained_on)
    return {
        "results": found,
        "headlines": [
            (label, count, Share(count.share))
            for outcome, label in found.majority.labels.items()
            for count in [found.majority.counts[outcome]]
        ],
        **{f"by_{unit}": shown for unit, shown in reports.by_length(found).items()},
        "agreement": reports.agreement(found),
        "remarks": reports.remarks(found),
        "verdict_rates": reports.verdict_rates(found),
        "differences": reports.differences(found),
        "differing_sets": [tasks[pk] for pk in linked],
        "pseudonyms": pseudonyms,
        "heat_map": reports.heat_map(found, Options(pseudonyms).names(campaign)),
        "methods": {"text": paragraph, "LaTeX": escaping.latex(paragraph)},
    }
