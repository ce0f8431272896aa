"""The generator's runs, as a campaign's lead watches, cancels and retries them."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.accounts import access
from annotation.models import Campaign
from annotation.setup import generation
from annotation.views.acting import reporting
from generation.overgeneration import runs


def runs_context(campaign: Campaign) -> dict[str, object]:
    rows = [
        (run, runs.progress(run), runs.failures(run), generation.retry_obstacle(run))
        for run in generation.runs_of(campaign)
    ]
    return {
        "runs": rows,
        "has_failures": any(failures for _, _, failures, _ in rows)
        and generation.lacking_candidates(campaign).exists(),
    }


@login_required
@require_POST
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    runs.cancel(get_object_or_404(generation.runs_of(campaign), pk=pk))
    return redirect("overview", slug)


@login_required
@require_POST
def retry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    with reporting(request):
        generation.retry(get_object_or_404(generation.runs_of(campaign), pk=pk))
    return redirect("overview", slug)


urlpatterns = [
    path("runs/<int:pk>/cancel/", cancel, name="cancel-run"),
    path("runs/<int:pk>/retry/", retry, name="retry-run"),
]
