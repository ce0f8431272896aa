"""The pages on which a lead starts model judges, and watches them."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation import kinds
from annotation.accounts import access
from annotation.judges import exports, forms, prompts, running, standing
from annotation.models import Campaign, Judge
from annotation.views.acting import actor, as_sentence, reporting
from annotation.views.live import render_live
from annotation.views.routing import Routes, View
from corpora.errors import Refusal
from generation.endpoints import uses
from generation.endpoints.privacy import public_name

routes = Routes(access.judged_campaign_led_by)


@routes.get("judges/", "judges")
def listing(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    judges, tables = campaign.judges.order_by("pk"), kinds.of(campaign).tables(campaign)
    has_answers = any(one.is_current and one.answers.exists() for one in judges)
    context = {
        "judges": list(map(_card, judges)),
        "tables": sorted(filter(exports.is_of_judges, tables), reverse=True) if has_answers else [],
        "obstacle": standing.obstacle_to_all(campaign),
        "form": forms.EndpointForm(),
    }
    return render_live(request, "judges/judges.html", "judges/list.html", context)


def _card(judge: Judge) -> dict[str, object]:
    progress, obstacle = standing.progress(judge), standing.obstacle(judge)
    can_carry_on = progress.left and not (obstacle or progress.is_under_way)
    endpoint = judge.use.endpoint if can_carry_on else None
    return {
        **{"judge": judge, "progress": progress, "obstacle": obstacle},
        "model": public_name(judge.use.model),
        "note": standing.note_on_version(judge),
        "rest": endpoint and standing.estimate(judge.campaign, endpoint, judge),
    }


@routes.form("judges/new/", "new-judge")
def new(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """The endpoint is in the address. Nothing is sent to it before the form is."""
    chosen, cause = forms.EndpointForm(request.GET), standing.obstacle_to_all(campaign)
    if cause or not chosen.is_valid():
        said = f"No judge can start, since {cause}."
        messages.error(request, said if cause else "Choose one of the endpoints that the site has.")
        return redirect("judges", campaign.slug)
    endpoint = uses.endpoint_of(model := chosen.cleaned_data["model"])
    data = request.POST.dict() | {"model": model} if request.method == "POST" else None
    form = forms.JudgeForm(data, initial={"name": running.free_name(campaign, endpoint)})
    if form.is_valid():
        try:
            _, said = running.start(campaign, by=actor(request), **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, as_sentence(refusal))
        else:
            messages.success(request, said)
            return redirect("judges", campaign.slug)
    same = campaign.judges.filter(use__endpoint=endpoint, use__model=endpoint.model)
    context = {
        "form": form,
        "estimate": standing.estimate(campaign, endpoint),
        "prompt": (prompt := prompts.template(campaign)),
        "twin": same.filter(
            use__prompt=prompt, questions_version=campaign.questions_version
        ).last(),
    }
    return render(request, "judges/new.html", context, status=400 if form.errors else 200)


def _button(act: Callable[..., str]) -> View:
    def view(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponseBase:
        if not (judge := campaign.judges.filter(pk=pk).first()):
            messages.error(request, "There is no such judge. It may have been removed already.")
            (page := listing(request, campaign)).status_code = 404
            return page
        with reporting(request):
            messages.success(request, act(judge, by=actor(request)))
        return redirect("judges", campaign.slug)

    return view


routes.post("judges/<int:pk>/carry-on/", "carry-on-judge")(_button(running.carry_on))
routes.post("judges/<int:pk>/cancel/", "cancel-judge")(_button(running.stop))
routes.post("judges/<int:pk>/remove/", "remove-judge")(_button(running.remove))
