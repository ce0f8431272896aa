"""A rating campaign's systems: run them, score them, and choose which are rated."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts import access
from annotation.kinds.rating import forms, setup, systems
from annotation.models import Campaign, RatingSetup
from annotation.setup import documents
from annotation.setup.model_choices import METRIC_LABELS
from annotation.views import imports
from annotation.views.acting import actor, reporting
from annotation.views.live import render_live
from corpora.errors import Refusal
from generation.systems import scoring, writing

View = Callable[..., HttpResponse]


@login_required
@require_safe
def listing(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "rating")
    corpus, rating_setup = campaign.corpus, RatingSetup.objects.get(campaign=campaign)
    context = {
        "campaign": campaign,
        "systems": [(one, writing.progress(one)) for one in corpus.systems.order_by("pk")],
        "rated": list(rating_setup.systems.all()),
        "scorings": [
            (one, METRIC_LABELS[one.metric], scoring.progress(one))
            for one in corpus.scorings.order_by("pk")
        ],
        "note_on_meteor": scoring.note_on_meteor(corpus),
        "imported": corpus.metrics.filter(scoring=None).order_by("pk"),
        "waits_for": setup.obstacle(campaign),
        "shortfall": setup.shortfall(campaign),
        "has_begun": setup.has_begun(campaign),
        "obstacle": documents.obstacle(campaign, actor(request), even_if_over=True),
        "setup_form": forms.SetupForm(None, rating_setup),
        "run_form": forms.RunForm(),
        "metric_form": forms.MetricForm(),
        **imports.LIMITS,
    }
    return render_live(request, "rating/systems.html", "rating/system_list.html", context)


@login_required
@require_POST
def change_setup(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_of_kind_led_by(request.user, slug, "rating")
    with reporting(request, "What is rated is saved."):
        rating_setup = RatingSetup.objects.get(campaign=campaign)
        # A page from before work began sends every field, and a change to one must be refused.
        form = forms.SetupForm(request.POST, rating_setup, has_every_field="seed" in request.POST)
        setup.change(campaign, by=actor(request), **_cleaned(form))
    return redirect("systems", slug)


def _changes_corpus(act: Callable[..., str]) -> View:
    """Makes a view of a function that acts on the campaign's corpus, and says what it did."""

    @login_required
    @require_POST
    @wraps(act)
    def view(request: HttpRequest, slug: str, **named: Any) -> HttpResponse:
        campaign = access.campaign_of_kind_led_by(request.user, slug, "rating")
        with reporting(request):
            messages.success(request, act(request, campaign, **named))
        return redirect("systems", slug)

    return view


@_changes_corpus
def run(request: HttpRequest, campaign: Campaign) -> str:
    return systems.run(campaign, actor(request), **_cleaned(forms.RunForm(request.POST)))


@_changes_corpus
def carry_on(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    return systems.carry_on(campaign, actor(request), pk)


@_changes_corpus
def cancel(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    return systems.cancel(campaign, actor(request), pk)


@_changes_corpus
def rename(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    system = get_object_or_404(campaign.corpus.systems, pk=pk)
    return systems.rename(campaign, actor(request), system, request.POST.get("name", ""))


@_changes_corpus
def remove(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    return systems.remove(campaign, actor(request), pk)


@_changes_corpus
def compute(request: HttpRequest, campaign: Campaign) -> str:
    metric = _cleaned(forms.MetricForm(request.POST))["metric"]
    return systems.compute(campaign, actor(request), metric)


@_changes_corpus
def remove_computed(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    return systems.remove_computed(campaign, actor(request), pk)


@_changes_corpus
def rename_imported(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    metric = get_object_or_404(campaign.corpus.metrics, pk=pk, scoring=None)
    return systems.rename(campaign, actor(request), metric, request.POST.get("name", ""))


@_changes_corpus
def remove_imported(request: HttpRequest, campaign: Campaign, pk: int) -> str:
    return systems.remove_imported(campaign, actor(request), pk)


def _cleaned(form: Form) -> dict[str, Any]:
    for name, errors in form.errors.items():
        raise Refusal(f"nothing was changed. {form[name].label}: {errors[0]!s}")
    return form.cleaned_data


urlpatterns = [
    path("systems/", listing, name="systems"),
    path("systems/lineup/", change_setup, name="change-lineup"),
    path("systems/run/", run, name="run-system"),
    path("systems/<int:pk>/carry-on/", carry_on, name="carry-on-system"),
    path("systems/<int:pk>/cancel/", cancel, name="cancel-system"),
    path("systems/<int:pk>/rename/", rename, name="rename-system"),
    path("systems/<int:pk>/remove/", remove, name="remove-system"),
    path("systems/metrics/compute/", compute, name="compute-metric"),
    path("systems/metrics/computed/<int:pk>/remove/", remove_computed, name="remove-computed"),
    path("systems/metrics/imported/<int:pk>/rename/", rename_imported, name="rename-imported"),
    path("systems/metrics/imported/<int:pk>/remove/", remove_imported, name="remove-imported"),
]
