"""The page on which a lead writes an endpoint's prompt, tries it, and makes a system of it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.accounts import access
from annotation.kinds.systems import changes, forms
from annotation.models import Campaign
from annotation.views.acting import actor, as_sentence
from annotation.views.live import render_live
from annotation.views.routing import Routes
from corpora.errors import Refusal
from generation.endpoints import uses
from generation.languages import for_model
from generation.models import System
from generation.systems import endpoint_prompts, trials

routes = Routes(access.comparing_campaign_led_by)


@routes.form("systems/endpoint/", "prompt-system")
def page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """The endpoint and the direction are in the address. The form opens with the last prompt."""
    chosen = forms.EndpointChoiceForm(request.GET, campaign=campaign)
    if not chosen.is_valid():
        messages.error(request, "Choose one of the endpoints that the site has now.")
        return redirect("systems", campaign.slug)
    model, corpus = chosen.cleaned_data["model"], campaign.corpus
    direction = chosen.cleaned_data.get("direction") or System.Direction.E2E
    tried = corpus.prompt_trials.filter(
        use__budget=campaign.budget_id or 0,
        use__endpoint=uses.endpoint_of(model),
        direction=direction,
    )
    latest = list(tried.select_related("use").order_by("-pk")[:2])
    usual = endpoint_prompts.default(direction, campaign.material, for_model(campaign.language))
    prompt = latest[0].use.prompt if latest else usual
    data = request.POST if request.method == "POST" else None
    initial = {"prompt": prompt, "name": request.GET.get("name", "").replace("\0", "")}
    form = forms.PromptForm(data, initial=initial, label_suffix="")
    if form.is_valid():
        try:
            return _act(request, campaign, model, direction, **form.cleaned_data)
        except Refusal as refusal:  # on the same page, so that the prompt is not lost
            form.add_error(None, as_sentence(refusal))
    context = {
        "form": form,
        "model": model,
        "direction": campaign.language.reworded(System.Direction(direction).label),
        "trials": [(one, trials.JOB.latest(one.pk), list(trials.examples(one))) for one in latest],
        "estimate": lambda: trials.estimate(corpus, model, prompt, direction, campaign.budget_id),
    }
    response = render_live(request, "systems/prompt.html", "systems/trials.html", context)
    response.status_code = 400 if form.errors else 200
    return response


def _act(
    request: HttpRequest, campaign: Campaign, model: str, direction: str, *, prompt: str, name: str
) -> HttpResponse:
    if "run" in request.POST:
        chosen = {"model": model, "direction": direction, "prompt": prompt, "name": name}
        messages.success(request, changes.run(campaign, actor(request), **chosen))
        return redirect("systems", campaign.slug)
    changes.try_prompt(campaign, actor(request), model, prompt, direction)
    query = request.GET.copy()
    query["name"] = name
    return redirect(f"{request.path}?{query.urlencode()}")
