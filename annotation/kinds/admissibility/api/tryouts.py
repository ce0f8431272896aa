"""Try the generator on one sentence."""

from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, filled, page_of
from annotation.api.common import JobShape
from annotation.api.routing import Routes
from annotation.api.shapes import about
from annotation.kinds.admissibility import tryouts
from annotation.kinds.admissibility.forms import tryouts as tryout_forms
from annotation.models import Campaign

routes = Routes("Documents", access.lead_of("admissibility"))


class NewTryout:
    """By default, with the campaign's own settings."""

    form = tryout_forms.TryoutForm
    source: str


class Generated:
    text: str
    length: int
    score: float
    tokens: list[str]
    order: list[int] = about("For each token, the step at which it was filled in.")


class TryoutShape:
    id: int
    source: str
    lengths: list[int]
    beam: int | None
    fast: bool
    search: str
    job: JobShape
    summaries: list[Generated] | None = about("Null until a worker has made them.")
    error: str


@routes.get("tryouts/", page_of(TryoutShape))
def list_tryouts(call: Call, campaign: Campaign) -> object:
    """List your latest tries."""
    return call.page(_own(call, campaign))


@routes.post("tryouts/", TryoutShape, body=NewTryout, status=201)
def start_tryout(call: Call, campaign: Campaign) -> object:
    """Try the generator on a sentence.

    It cancels your earlier try, if that is still under way.
    """
    initial = tryout_forms.initial(campaign, None, call.person)
    make = partial(tryout_forms.TryoutForm, person=call.person, initial=initial)
    chosen = filled(make, call.body).cleaned_data
    return tryouts.start(campaign, chosen["source"], chosen["generator"], by=call.person)


@routes.get("tryouts/<int:pk>/", TryoutShape)
def read_tryout(call: Call, campaign: Campaign, pk: int) -> object:
    """See what the generator made of it."""
    return get_object_or_404(_own(call, campaign), pk=pk)


def _own(call: Call, campaign: Campaign) -> QuerySet[Any]:
    return campaign.tryouts.filter(author=call.person).select_related("job").order_by("-pk")
