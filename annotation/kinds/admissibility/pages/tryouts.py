"""The page on which a lead tries the generator on a sentence."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.accounts import access
from annotation.kinds.admissibility import tryouts
from annotation.kinds.admissibility.forms import tryouts as tryout_forms
from annotation.models import Campaign
from annotation.setup import generation
from annotation.views.acting import actor
from annotation.views.live import render_live
from annotation.views.routing import Routes

routes = Routes(access.lead_of("admissibility"))


@routes.form("generator/", "tryouts")
@routes.form("generator/<int:pk>/", "tryout")
def page(request: HttpRequest, campaign: Campaign, pk: int | None = None) -> HttpResponse:
    person = actor(request)
    own = campaign.tryouts.filter(author=person).select_related("job").order_by("-pk")
    tryout = None if pk is None else get_object_or_404(own, pk=pk)
    data = request.POST if request.method == "POST" else None
    initial = tryout_forms.initial(campaign, tryout, person)
    form = tryout_forms.TryoutForm(data, person=person, initial=initial)
    if form.is_valid():
        source, generator = form.cleaned_data["source"], form.cleaned_data["generator"]
        return redirect(
            "tryout", campaign.slug, tryouts.start(campaign, source, generator, by=person).pk
        )
    context = {
        "form": form,
        "tryout": tryout,
        "run": generation.generating_run(campaign),
        "summaries": list(map(_shown, (tryout and tryout.summaries) or [])),
        "earlier": own.exclude(pk=pk or 0),
    }
    response = render_live(
        request, "admissibility/tryout.html", "admissibility/tried.html", context
    )
    response.status_code = 400 if form.errors else 200
    return response


def _shown(summary: dict[str, Any]) -> dict[str, Any]:
    """With `words`, each a list of (token, step)."""
    words: list[list[tuple[str, int]]] = []
    for token, step in zip(summary["tokens"], summary["order"], strict=True):
        if token[:1].isspace() or not words:
            words.append([])
        words[-1].append((token.strip(), step))
    return summary | {"words": words}
