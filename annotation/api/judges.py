"""Models that answer a campaign's questions."""

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, filled, page_of
from annotation.api.common import Done, EndpointQuery, FaultShape, faults_of
from annotation.api.routing import Routes
from annotation.api.shapes import about, at
from annotation.errors import Conflict
from annotation.judges import forms, prompts, running, standing
from annotation.models import Campaign, Judge
from generation.endpoints import uses

routes = Routes("Model judges", access.judged_campaign_led_by)


class JudgeShape:
    id: int = at("judge.pk")
    name: str = at("judge.name")
    model: str = at("record.model")
    guideline_version: int = at("judge.guideline_version", "The one that it keeps to.")
    is_current: bool = at("judge.is_current", "False if the campaign now asks other questions.")
    answered: int = at("progress.done", "Distinct summaries, or pairs.")
    total: int = at("progress.total")
    is_under_way: bool = at("progress.is_under_way")
    seconds_left: float | None = at("progress.seconds_left")
    error: str = at("progress.error")
    obstacle: str = about("Why it cannot carry on, if it cannot.")
    prompt: str = at("record.prompt")
    requests: int = at("record.requests")
    tokens: int = at("judge.use.tokens")
    faults: list[FaultShape]


class NewJudge:
    form = forms.JudgeForm
    model: str = about("`endpoint:NAME`.")


class JudgePlan:
    prompt: str
    based_on: int = about("Send it with a new judge, to be refused if the prompt has changed.")
    host: str = at("estimate.endpoint.host", "Where the texts would go.")
    requests: int = at("estimate.requests")
    prompt_tokens: int = at("estimate.prompt_tokens", "An estimate.")
    reply_tokens: int = at("estimate.reply_tokens", "At most.")
    tokens_left: int | None = at("estimate.tokens_left", "Under the campaign's cap, if it has one.")


@routes.get("judges/", page_of(JudgeShape))
def list_judges(call: Call, campaign: Campaign) -> object:
    """List the model judges."""
    return call.page(campaign.judges.order_by("pk"), lambda some: map(_described, some))


@routes.get("judges/plan/", JudgePlan, query=EndpointQuery)
def plan_judge(call: Call, campaign: Campaign) -> object:
    """See what a new judge would be sent, and what that takes. Nothing is sent."""
    endpoint = uses.endpoint_of(filled(forms.EndpointForm, call.query).cleaned_data["model"])
    if cause := standing.obstacle_to_all(campaign):
        raise Conflict(cause)
    return {
        "prompt": prompts.template(campaign),
        "based_on": campaign.guideline_version,
        "estimate": standing.estimate(campaign, endpoint),
    }


@routes.post("judges/", JudgeShape, body=NewJudge)
def start_judge(call: Call, campaign: Campaign) -> object:
    """Have a model answer the campaign's questions. Sent again, it carries on."""
    chosen = filled(forms.JudgeForm, call.body).cleaned_data
    return _described(running.start(campaign, by=call.person, **chosen)[0])


@routes.post("judges/<int:pk>/cancel/", Done)
def cancel_judge(call: Call, campaign: Campaign, pk: int) -> object:
    """Stop a judge. It keeps its answers so far."""
    return {"message": running.stop(get_object_or_404(campaign.judges, pk=pk), by=call.person)}


@routes.post("judges/<int:pk>/carry-on/", Done)
def carry_on_judge(call: Call, campaign: Campaign, pk: int) -> object:
    """Queue what a judge has not answered: new tasks, and those that had a fault."""
    return {"message": running.carry_on(get_object_or_404(campaign.judges, pk=pk), by=call.person)}


@routes.delete("judges/<int:pk>/")
def remove_judge(call: Call, campaign: Campaign, pk: int) -> None:
    """Remove a judge, with its answers."""
    running.remove(get_object_or_404(campaign.judges, pk=pk), by=call.person)


def _described(judge: Judge) -> dict[str, object]:
    return {
        **{"judge": judge, "record": uses.record(judge.use), "faults": faults_of(judge.use)},
        **{"progress": standing.progress(judge), "obstacle": standing.obstacle(judge)},
    }
