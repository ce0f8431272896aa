"""The work that makes a campaign's tasks, as its lead watches, cancels and retries it."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.accounts import access
from annotation.kinds.translation import preparation
from annotation.models import Campaign
from annotation.setup import documents
from annotation.views.acting import reporting
from generation.overgeneration import runs


def runs_context(campaign: Campaign) -> dict[str, object]:
    rows = [
        (run, runs.progress(run), runs.failures(run), documents.retry_obstacle(run))
        for run in documents.runs_of(campaign)
    ]
    preparing = preparation.unfinished_job(campaign)
    return {
        "campaign": campaign,
        "runs": rows,
        "has_failures": any(failures for _, _, failures, _ in rows)
        and documents.lacking_candidates(campaign).exists(),
        "preparing": preparing,
        "chats": preparing and campaign.corpus.documents.filter(is_chat=True).count(),
    }


@login_required
@require_POST
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    runs.cancel(get_object_or_404(documents.runs_of(campaign), pk=pk))
    return redirect("overview", slug)


@login_required
@require_POST
def retry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    with reporting(request):
        documents.retry(get_object_or_404(documents.runs_of(campaign), pk=pk))
    return redirect("overview", slug)


@login_required
@require_POST
def cancel_preparation(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "translation")
    documents.cancel_preparation(campaign)
    return redirect("overview", slug)


@login_required
@require_POST
def retry_preparation(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "translation")
    with reporting(request):
        documents.retry_preparation(campaign)
    return redirect("overview", slug)


urlpatterns = [
    path("runs/<int:pk>/cancel/", cancel, name="cancel-run"),
    path("runs/<int:pk>/retry/", retry, name="retry-run"),
    path("preparation/cancel/", cancel_preparation, name="cancel-preparation"),
    path("preparation/retry/", retry_preparation, name="retry-preparation"),
]
