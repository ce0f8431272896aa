"""The preparing of tasks and machine translations, as a lead watches, cancels and retries it."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.accounts import access
from annotation.kinds.translation import preparation
from annotation.kinds.translation.machine_translation.backlog import backlog_of
from annotation.models import Campaign
from annotation.views.acting import reporting


def context(campaign: Campaign) -> dict[str, Any]:
    job = preparation.unfinished_job(campaign)
    chats = job and campaign.corpus.documents.filter(is_chat=True).count()
    return {"preparing": job, "chats": chats, "backlog": backlog_of(campaign)}


@login_required
@require_POST
def cancel(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "translation")
    preparation.cancel(campaign)
    return redirect("overview", slug)


@login_required
@require_POST
def retry(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "translation")
    with reporting(request):
        preparation.retry(campaign)
    return redirect("overview", slug)


urlpatterns = [
    path("preparation/cancel/", cancel, name="cancel-preparation"),
    path("preparation/retry/", retry, name="retry-preparation"),
]
