"""What a kind adds to the API. It registers that as `API` in its `api` module."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar, cast

from annotation import kinds
from annotation.api.common import table
from annotation.api.routing import Routes
from annotation.models import Campaign
from annotation.reports.tables import ReportTable

Shape = TypeVar("Shape", bound=type)


@dataclass(frozen=True)
class Api:
    routes: Sequence[Routes] = ()
    # Its own fields of shared requests and replies, by the name of the shared shape.
    fields: Mapping[str, type] = field(default_factory=dict)
    # The replies of `results/`, and its own fields of `progress/`.
    results: Callable[[Campaign, dict[str, Any]], dict[str, Any]] = lambda *_: results_reply()
    progress: Callable[[Campaign], dict[str, Any]] = lambda campaign: {}


@cache
def registered() -> dict[str, Api]:
    return {name: module.API for name, module in kinds.modules("api").items()}


def of(campaign: Campaign) -> Api:
    return registered().get(campaign.kind) or Api()


def with_kinds_fields(shape: Shape) -> Shape:
    name = shape.__name__
    added = [api.fields[name] for api in registered().values() if name in api.fields]
    return cast(Shape, type(name, (*added, shape), {"__doc__": shape.__doc__}))


def results_reply(
    tables: Iterable[ReportTable | None] = (), remarks: Iterable[tuple[str, str, bool]] = ()
) -> dict[str, Any]:
    return {
        "tables": {one.name: table(one) for one in tables if one},
        "remarks": [f"{questions}: {sentence}" for questions, sentence, _ in remarks],
        "finding": "",
        "methods": "",
        "signatures": {},
    }
