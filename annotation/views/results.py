"""What a lead sees of a campaign: results, candidate sets and exports."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation import access, kinds, progress
from annotation.kinds.admissibility import results as admissibility
from annotation.kinds.admissibility.questions import QUESTIONS
from annotation.models import Campaign


def results(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = _led_campaign(request, slug)
    context = {
        "questions": QUESTIONS,
        "progress": progress.progress(campaign),
        "results": admissibility.results(campaign),
        "tables": list(kinds.of(campaign).tables),
        "campaign": campaign,
    }
    return render(request, "admissibility/results.html", context)


def _led_campaign(request: HttpRequest, slug: str) -> Campaign:
    campaign = access.campaign_led_by(request.user, slug)
    if campaign.kind != "admissibility":
        raise Http404
    return campaign
