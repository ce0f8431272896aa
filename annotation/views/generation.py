"""The runs that feed a campaign, as its lead watches, cancels and retries them."""

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation import access
from annotation.models import Campaign
from generation import runs
from generation.models import Run


def runs_context(campaign: Campaign) -> dict[str, object]:
    rows = [(run, runs.progress(run), runs.failures(run)) for run in _runs_of(campaign)]
    is_generating = any(progress.under_way for _, progress, _ in rows)
    return {"campaign": campaign, "runs": rows, "is_generating": is_generating}


@login_required
def panel(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    return render(request, "generation/runs.html", runs_context(campaign))


@login_required
@require_POST
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    runs.cancel(get_object_or_404(_runs_of(access.campaign_led_by(request.user, slug)), pk=pk))
    return redirect("results", slug)


@login_required
@require_POST
def retry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    runs.retry(get_object_or_404(_runs_of(access.campaign_led_by(request.user, slug)), pk=pk))
    return redirect("results", slug)


def _runs_of(campaign: Campaign) -> QuerySet[Run]:
    generated = campaign.corpus.runs.exclude(model="").order_by("-pk")
    return generated.filter(pk=campaign.run_id) if campaign.run_id else generated
