"""The results of a campaign's span questions, and everyone's spans over the summaries."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.accounts import access
from annotation.exports.tables import Options
from annotation.models import Campaign
from annotation.questions.span_results import CampaignSpans
from annotation.views.routing import Routes

PER_PAGE = 20
routes = Routes(access.judged_campaign_led_by)


@routes.get("spans/", "spans")
def spans(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    found = CampaignSpans(campaign)
    if not found.questions:
        return render(request, "questionnaire/spans.html")
    system, label = request.GET.get("system", ""), request.GET.get("label", "")
    results = [found.results(question) for question in found.questions]
    listed = [
        (task, judged, found.system_of(judged))
        for (task, judged), *marked in zip(
            found.judged, *(one.summaries for one in results), strict=True
        )
        if system in ("", found.system_of(judged))
        and any(label in ("", mark.label) for one in marked for own in one.marks for mark in own)
    ]
    context = {
        "results": results,
        "waiting": len(found.judged) - len(results[0].finished),
        "systems": sorted(set(found.systems.values())),
        "labels": dict.fromkeys(one for question in found.questions for one in question.labels),
        "chosen": {"system": system, "label": label},
        "page": Paginator(listed, PER_PAGE).get_page(request.GET.get("page")),
        "names": Options(pseudonyms=False).names(campaign),
    }
    return render(request, "questionnaire/spans.html", context)
