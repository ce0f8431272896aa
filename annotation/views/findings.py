"""The results page of an admissibility campaign."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation import access, kinds
from annotation.exhibits import escaping
from annotation.exhibits.tables import Share
from annotation.kinds.admissibility import fitting, methods, result_exhibits
from annotation.kinds.admissibility.comparison import Comparison
from annotation.kinds.admissibility.opinions import Opinions
from annotation.kinds.admissibility.results import Results, of_opinions
from annotation.models import Campaign
from annotation.tables import Options
from annotation.views.export import wants_pseudonyms
from generation import selecting

LINKED_SETS = 8


def page(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    opinions = Opinions(campaign)
    context = {
        "campaign": campaign,
        "tables": list(kinds.of(campaign).tables),
        **_of_selectors(campaign, Comparison.of_campaign(campaign, opinions)),
    }
    if found := of_opinions(opinions):
        context |= _shown(campaign, found, pseudonyms=wants_pseudonyms(request.GET))
    return render(request, "admissibility/results.html", context)


def _of_selectors(campaign: Campaign, comparison: Comparison) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "comparison": comparison,
        "backlog": selecting.backlog(comparison.sets),
    }
    if row := campaign.selectors.order_by("pk").last():
        parts = {"reading": fitting.reading, "gains": fitting.gains, "weights": fitting.weights}
        shown["fitted"] = {"row": row} | {name: part(row) for name, part in parts.items()}
    return shown


def _shown(campaign: Campaign, found: Results, *, pseudonyms: bool) -> dict[str, Any]:
    linked = found.dawid_skene.tasks[:LINKED_SETS]
    tasks = campaign.tasks.select_related("document").in_bulk(linked)
    paragraph = methods.paragraph(campaign, found)
    return {
        "results": found,
        "headlines": [
            (label, count, Share(count.share))
            for outcome, label in result_exhibits.LABELS.items()
            for count in [found.majority.counts[outcome]]
        ],
        "by_tokens": found.by_tokens and result_exhibits.by_length(found.by_tokens, "tokens"),
        "by_words": result_exhibits.by_length(found.by_words, "words"),
        "agreement": result_exhibits.agreement(found),
        "remarks": result_exhibits.remarks(found),
        "opinions": result_exhibits.opinions(found),
        "differences": result_exhibits.differences(found),
        "differing_sets": [tasks[pk] for pk in linked],
        "pseudonyms": pseudonyms,
        "heat_map": result_exhibits.heat_map(found, Options(pseudonyms).names(campaign)),
        "methods": {"text": paragraph, "LaTeX": escaping.latex(paragraph)},
    }
