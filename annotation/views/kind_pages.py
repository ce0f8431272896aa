"""The pages that a kind adds. It registers them as `PAGES` in its `pages` module."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation import kinds
from annotation.models import Campaign, Member
from annotation.views.routing import Routes

LETTER_KEYS = {"submit": "Enter", "guidelines": "g", "back": "b", "flag": "f", "skip": "s"}
SET_TABS = {"results": "Results", "sets": "Candidate sets"}


def only_exports(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "results.html")


@dataclass(frozen=True)
class Pages:
    results: Callable[[HttpRequest, Member], HttpResponse] = only_exports
    # The first tabs of a lead's pages: each route's name, with its label, which may hold {plural}.
    tabs: Mapping[str, str] = field(default_factory=SET_TABS.copy)
    routes: Sequence[Routes] = ()
    keys: Mapping[str, str] = field(default_factory=LETTER_KEYS.copy)  # on the annotator's page
    # For the kind's parts of the Overview and Settings pages.
    context: Callable[[Campaign], dict[str, Any]] = lambda campaign: {}


@cache
def registered() -> dict[str, Pages]:
    return {name: module.PAGES for name, module in kinds.modules("pages").items()}


def of(campaign: Campaign) -> Pages:
    return registered().get(campaign.kind) or Pages()
