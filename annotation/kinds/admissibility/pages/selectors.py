"""Run the selectors on a campaign's sets, and fit one to its verdicts."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts import access
from annotation.exports.downloads import attachment
from annotation.kinds.admissibility import fitting
from annotation.kinds.admissibility.comparison import sets_of
from annotation.views.acting import actor, reporting
from generation.ml.selectors import files
from generation.overgeneration import selecting


@login_required
@require_POST
def run(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "admissibility")
    with reporting(request):
        selecting.catch_up(sets_of(campaign))
        return redirect(f"{reverse('results', args=[slug])}#selectors")
    return redirect("results", slug)


@login_required
@require_POST
def fit(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "admissibility")
    with reporting(request):
        fitting.fit(campaign, by=actor(request))
        return redirect(f"{reverse('results', args=[slug])}#fit")
    return redirect("results", slug)


@login_required
@require_safe
def download(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    fitted = get_object_or_404(
        access.campaign_of_kind_led_by(request.user, slug, "admissibility").selectors, pk=pk
    )
    return attachment(f"{slug}-fit-{fitted.number}.json", files.text_of(fitted.weights))


urlpatterns = [
    path("selectors/run/", run, name="run-selectors"),
    path("selectors/fit/", fit, name="fit-selector"),
    path("selectors/<int:pk>.json", download, name="selector-file"),
]
