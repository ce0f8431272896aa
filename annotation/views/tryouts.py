"""The page on which a lead tries the generator on a sentence."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation import access
from annotation.kinds.admissibility import tryouts
from annotation.models import Campaign, Tryout
from annotation.setup import documents, generators
from annotation.setup.forms import GeneratorForm
from annotation.views.acting import actor
from annotation.views.live import render_live
from generation.ml import options

MAX_SOURCE_LENGTH = 1000
# In hypotheses times tokens over all steps. The paper's settings come to 30,400.
MAX_WORK = 40_000


class TryoutForm(GeneratorForm):
    source = forms.CharField(
        label="A sentence",
        max_length=MAX_SOURCE_LENGTH,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )

    def clean(self) -> None:
        super().clean()
        if chosen := self.cleaned_data["generator"]:
            beam = chosen.beam or options.DEFAULT_BEAMS["cpu"]
            if beam * sum(length * (length + 1) for length in chosen.lengths) > MAX_WORK:
                self.add_error(
                    "lengths", "That is too much for a try. Ask for fewer or a smaller beam."
                )


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    campaign, person = (
        access.campaign_of_kind_led_by(request.user, slug, "admissibility"),
        actor(request),
    )
    own = campaign.tryouts.filter(author=person).select_related("job").order_by("-pk")
    tryout = None if pk is None else get_object_or_404(own, pk=pk)
    data = request.POST if request.method == "POST" else None
    form = TryoutForm(data, initial=_initial(campaign, tryout))
    if form.is_valid():
        source, generator = form.cleaned_data["source"], form.cleaned_data["generator"]
        return redirect("tryout", slug, tryouts.start(campaign, source, generator, by=person).pk)
    context = {
        "campaign": campaign,
        "form": form,
        "tryout": tryout,
        "summaries": list(map(_shown, (tryout and tryout.summaries) or [])),
        "earlier": own.exclude(pk=pk or 0),
    }
    response = render_live(request, "generation/tryout.html", "generation/tried.html", context)
    response.status_code = 400 if form.errors else 200
    return response


def _initial(campaign: Campaign, tryout: Tryout | None) -> dict[str, Any]:
    """The last try's settings, or else the campaign's."""
    like = tryout or documents.generating_run(campaign)
    if like is None:
        return {"lengths": "7-13", "fast": True}
    names = {offer.model: name for name, offer in generators.offered().items()}
    return {
        "source": tryout and tryout.source,
        "generator": names.get(like.model, options.STARTER),
        "lengths": options.format_lengths(like.lengths),
        "beam": like.beam,
        "fast": like.fast,
    }


def _shown(summary: dict[str, Any]) -> dict[str, Any]:
    """With `words`, each a list of (token, step)."""
    words: list[list[tuple[str, int]]] = []
    for token, step in zip(summary["tokens"], summary["order"], strict=True):
        if token[:1].isspace() or not words:
            words.append([])
        words[-1].append((token.strip(), step))
    return summary | {"words": words}


urlpatterns = [
    path("generator/", page, name="tryouts"),
    path("generator/<int:pk>/", page, name="tryout"),
]
