"""Run the selectors on a campaign's sets, and fit one to its verdicts."""

from datetime import datetime
from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, page_of
from annotation.api.common import Table, table
from annotation.api.routing import JsonDownload, Routes
from annotation.api.shapes import about, at
from annotation.kinds.admissibility import fitting
from annotation.kinds.admissibility.comparison import sets_of
from annotation.models import Campaign, FittedSelector
from generation.overgeneration import selecting

routes = Routes("Results", access.lead_of("admissibility"))


class SelectorBacklog:
    count: int = at("left", "Sets that lack the selectors' picks.")
    is_under_way: bool
    error: str


class Fit:
    id: int
    number: int
    created_at: datetime
    weights: dict[str, float]
    reading: str = about("What its cross-validation shows.")
    gains: Table


@routes.get("selectors/run/", SelectorBacklog)
def read_selector_backlog(call: Call, campaign: Campaign) -> object:
    """See how many sets wait for the selectors."""
    return selecting.progress(sets_of(campaign))


@routes.post("selectors/run/", SelectorBacklog, status=202)
def run_selectors(call: Call, campaign: Campaign) -> object:
    """Queue them."""
    selecting.catch_up(sets_of(campaign))
    return read_selector_backlog(call, campaign)


@routes.get("selectors/", page_of(Fit))
def list_fitted_selectors(call: Call, campaign: Campaign) -> object:
    """List the fitted selectors, newest first."""
    return call.page(campaign.selectors.order_by("-pk"), partial(map, _shown))


@routes.post("selectors/", Fit)
def fit_selector(call: Call, campaign: Campaign) -> object:
    """Fit a selector to the verdicts. The same verdicts make no second one."""
    return _shown(fitting.fit(campaign, by=call.person))


@routes.get("selectors/<int:pk>.json", JsonDownload)
def download_selector(call: Call, campaign: Campaign, pk: int) -> HttpResponse:
    """Download a fitted selector, as the commands take it."""
    return fitting.download(get_object_or_404(campaign.selectors, pk=pk))


def _shown(fit: FittedSelector) -> dict[str, Any]:
    return vars(fit) | {"reading": fitting.reading(fit), "gains": table(fitting.gains(fit))}
