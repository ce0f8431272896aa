"""Run the selectors on a campaign's sets, and fit one to its verdicts."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotation.accounts import access
from annotation.kinds.admissibility import fitting
from annotation.kinds.admissibility.comparison import sets_of
from annotation.models import Campaign
from annotation.views.acting import actor, reporting
from annotation.views.routing import Routes
from generation.overgeneration import selecting

routes = Routes(access.lead_of("admissibility"))


@routes.post("selectors/run/", "run-selectors")
def run(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    with reporting(request):
        selecting.catch_up(sets_of(campaign))
        return redirect(f"{reverse('results', args=[campaign.slug])}#selectors")
    return redirect("results", campaign.slug)


@routes.post("selectors/fit/", "fit-selector")
def fit(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    with reporting(request):
        fitting.fit(campaign, by=actor(request))
        return redirect(f"{reverse('results', args=[campaign.slug])}#fit")
    return redirect("results", campaign.slug)


@routes.get("selectors/<int:pk>.json", "selector-file")
def download(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    return fitting.download(get_object_or_404(campaign.selectors, pk=pk))
