"""Start, stop, carry on and remove a judge. Each change is logged, and says what it did."""

import re
from itertools import count

from django.db import transaction

from annotation import audit, kinds
from annotation.errors import Conflict
from annotation.judges import prompts, standing
from annotation.models import Campaign, Judge, Person
from annotation.models.campaigns import PSEUDONYM
from annotation.setup import budgets
from corpora.errors import Refusal
from generation.endpoints import uses
from generation.endpoints.privacy import public_name
from generation.models import Endpoint, EndpointUse

MAX_NAME_LENGTH = 60
# No commas, since `panch agreement --models` takes a list of names.
NAME = re.compile(rf"[\w.-]{{1,{MAX_NAME_LENGTH}}}")


@transaction.atomic
def start(
    campaign: Campaign,
    model: str,
    *,
    name: str = "",
    by: Person | None = None,
    based_on: int | None = None,
) -> tuple[Judge, str]:
    """Done again, it carries on. `based_on` is the version of the guidelines that was shown."""
    budget = budgets.of(campaign)  # which locks the campaign, so a second click finds the judge
    campaign.refresh_from_db()
    endpoint = uses.endpoint_of(model)
    if judge := existing(campaign, endpoint, name):
        if based_on not in (None, judge.guideline_version):
            raise Conflict(f"the judge {judge.name} has another prompt; choose another name")
        return judge, carry_on(judge, by=by)
    if cause := standing.obstacle_to_all(campaign):
        raise Conflict(cause)
    if based_on not in (None, campaign.guideline_version):
        raise Conflict("the guidelines or questions have changed meanwhile; read the prompt again")
    judge = campaign.judges.create(
        name=_checked(campaign, name) if name else free_name(campaign, endpoint),
        use=uses.begin(model, budget, EndpointUse.Purpose.JUDGE, prompts.template(campaign)),
        guideline_version=campaign.guideline_version,
        questions_version=campaign.questions_version,
    )
    standing.JOB.request(judge.pk)
    _log("Started a model judge", judge, by, f": {public_name(endpoint.model)} at {endpoint.host}")
    return judge, f"The judge {judge.name} is queued for the workers."


def existing(campaign: Campaign, endpoint: Endpoint, name: str) -> Judge | None:
    """With no name, the latest that was named after the endpoint and can still carry on."""
    if name:
        judge = campaign.judges.filter(name=name).first()
        if judge and judge.use.endpoint != endpoint:
            raise Conflict(f"there is a judge {name} of another endpoint; choose another name")
        return judge
    own = campaign.judges.filter(use__endpoint=endpoint, name__regex=rf"^{endpoint.name}(-\d+)?$")
    return next((one for one in own.order_by("-pk") if not standing.obstacle(one)), None)


def free_name(campaign: Campaign, endpoint: Endpoint) -> str:
    taken = _peoples_names(campaign) | set(campaign.judges.values_list("name", flat=True))
    names = (endpoint.name if at == 1 else f"{endpoint.name}-{at}" for at in count(1))
    return next(name for name in names if name not in taken)


@transaction.atomic
def carry_on(judge: Judge, *, by: Person | None = None) -> str:
    """Ask for all that it lacks: new tasks, and those that had a fault."""
    if not standing.lock(judge):
        raise Conflict(f"the judge {judge.name} has been removed")
    if cause := standing.obstacle(judge):
        raise Conflict(f"the judge {judge.name} cannot carry on, since {cause}")
    uses.carry_on(judge.use)
    # A second job would ask for the same items. The running one looks again before it ends.
    if standing.JOB.is_active(judge.pk):
        return f"The judge {judge.name} is under way."
    if not standing.pending(judge).exists():
        return f"The judge {judge.name} has answered every task."
    standing.JOB.request(judge.pk)
    _log("Let a model judge carry on", judge, by)
    return f"The rest is queued for the judge {judge.name}."


def stop(judge: Judge, *, by: Person | None = None) -> str:
    if not standing.JOB.is_active(judge.pk):
        return f"The judge {judge.name} is not under way."
    standing.cancel(judge.pk)
    _log("Stopped a model judge", judge, by)
    return f"The judge {judge.name} is stopped, and keeps its answers so far."


def remove(judge: Judge, *, by: Person | None = None) -> str:
    """Its use stays, since the campaign has spent those tokens."""
    standing.cancel(judge.pk)
    with transaction.atomic():
        (campaign := judge.campaign).corpus.lock()
        if standing.lock(judge):
            Judge.objects.filter(pk=judge.pk).delete()
            if not campaign.is_over:  # its answers may have kept a new system out of the tasks
                kinds.of(campaign).add_tasks(campaign)
            _log("Removed a model judge", judge, by)
    return f"The judge {judge.name} is removed."


def _checked(campaign: Campaign, name: str) -> str:
    if not NAME.fullmatch(name):
        raise Refusal(
            f"a judge’s name takes up to {MAX_NAME_LENGTH} letters, digits, dots and dashes"
        )
    if PSEUDONYM.fullmatch(name) or name in _peoples_names(campaign):
        raise Refusal(f"{name} would pass for a person in the exports; choose another name")
    return name


def _peoples_names(campaign: Campaign) -> set[str]:
    return {member.name for member in campaign.members.select_related("person")}


def _log(action: str, judge: Judge, by: Person | None, more: str = "") -> None:
    audit.record(action, by=by, campaign=judge.campaign, detail=judge.name + more)
