"""A rating campaign's systems: run them, score them, and choose which are rated."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation import access, audit
from annotation.errors import NotAllowed
from annotation.kinds.rating import lineups
from annotation.models import Campaign, Lineup
from annotation.setup import documents, system_forms
from annotation.views import imports
from annotation.views.acting import actor, reporting
from annotation.views.live import render_live
from corpora.errors import Refusal
from generation.ml.metrics import catalog
from generation.ml.writers.settings import Decoding
from generation.systems import registry, scoring, writing

View = Callable[..., HttpResponse]


@login_required
@require_safe
def listing(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "rating")
    corpus, lineup = campaign.corpus, Lineup.objects.get(campaign=campaign)
    context = {
        "campaign": campaign,
        "systems": [(one, writing.progress(one)) for one in corpus.systems.order_by("pk")],
        "rated": list(lineup.systems.all()),
        "scorings": [
            (one, system_forms.METRIC_LABELS[one.metric], scoring.progress(one))
            for one in corpus.scorings.order_by("pk")
        ],
        "imported": corpus.metrics.filter(scoring=None).order_by("pk"),
        "waits_for": lineups.obstacle(campaign),
        "shortfall": lineups.shortfall(campaign),
        "has_begun": lineups.has_begun(campaign),
        "obstacle": documents.obstacle(campaign, actor(request), even_if_over=True),
        "lineup_form": system_forms.LineupForm(None, lineup),
        "run_form": system_forms.RunForm(),
        "metric_form": system_forms.MetricForm(),
        **imports.LIMITS,
    }
    return render_live(request, "rating/systems.html", "rating/system_list.html", context)


@login_required
@require_POST
def change_lineup(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "rating")
    with reporting(request, "What is rated is saved."):
        form = system_forms.LineupForm(request.POST, Lineup.objects.get(campaign=campaign))
        lineups.change(campaign, by=actor(request), **_cleaned(form))
    return redirect("systems", slug)


def _changes_corpus(act: Callable[..., str]) -> View:
    """Makes a view of a function that acts on the campaign's corpus, and says what it did."""

    @login_required
    @require_POST
    @wraps(act)
    def view(request: HttpRequest, slug: str, **named: Any) -> HttpResponse:
        campaign = access.campaign_of_kind_led_by(request.user, slug, "rating")
        with reporting(request):
            if cause := documents.obstacle(campaign, actor(request), even_if_over=True):
                raise NotAllowed(cause)
            messages.success(request, done := act(request, campaign, **named))
            audit.record("Changed the systems", by=actor(request), campaign=campaign, detail=done)
        return redirect("systems", slug)

    return view


@_changes_corpus
def run(request: HttpRequest, campaign: Campaign) -> str:
    chosen = _cleaned(system_forms.RunForm(request.POST))
    system = writing.start(campaign.corpus, decoding=Decoding(beam=chosen.pop("beam")), **chosen)
    return f"The system {system.name} is queued for the workers."


@_changes_corpus
def carry_on(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    writing.carry_on(system := get_object_or_404(campaign.corpus.systems, pk=pk))
    return f"The rest of {system.name} is queued."


@_changes_corpus
def cancel(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    writing.cancel(system := get_object_or_404(campaign.corpus.systems, pk=pk))
    return f"The system {system.name} is stopped, and keeps its summaries so far."


@_changes_corpus
def remove(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    registry.remove(system := get_object_or_404(campaign.corpus.systems, pk=pk))
    return f"The system {system.name} is removed."


@_changes_corpus
def compute(request: HttpRequest, campaign: Campaign) -> str:
    """One that is there already keeps its settings, and is tried again."""
    metric = _cleaned(system_forms.MetricForm(request.POST))["metric"]
    if ordered := campaign.corpus.scorings.filter(metric=metric).first():
        scoring.queue(ordered)
    else:
        scoring.order(
            campaign.corpus, [metric], catalog.Settings(bleurt_model=settings.BLEURT_MODEL)
        )
    return f"{system_forms.METRIC_LABELS[metric]} is queued for the workers."


@_changes_corpus
def remove_computed(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    scoring.remove(found := get_object_or_404(campaign.corpus.scorings, pk=pk))
    return f"{system_forms.METRIC_LABELS[found.metric]} is removed."


@_changes_corpus
def remove_imported(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    scoring.remove(found := get_object_or_404(campaign.corpus.metrics, pk=pk, scoring=None))
    return f"The metric {found.name} is removed."


def _cleaned(form: forms.Form) -> dict[str, Any]:
    for name, errors in form.errors.items():
        raise Refusal(f"nothing was changed. {form[name].label}: {errors[0]!s}")
    return form.cleaned_data


urlpatterns = [
    path("systems/", listing, name="systems"),
    path("systems/lineup/", change_lineup, name="change-lineup"),
    path("systems/run/", run, name="run-system"),
    path("systems/<int:pk>/carry-on/", carry_on, name="carry-on-system"),
    path("systems/<int:pk>/cancel/", cancel, name="cancel-system"),
    path("systems/<int:pk>/remove/", remove, name="remove-system"),
    path("systems/metrics/compute/", compute, name="compute-metric"),
    path("systems/metrics/computed/<int:pk>/remove/", remove_computed, name="remove-computed"),
    path("systems/metrics/imported/<int:pk>/remove/", remove_imported, name="remove-imported"),
]
