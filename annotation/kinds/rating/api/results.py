"""The tables of the Comparison page."""

from typing import Any

from annotation.api.kind_routes import results_reply
from annotation.api.shapes import about
from annotation.kinds.rating.comparison import Comparison
from annotation.models import Campaign
from annotation.stats import remarks


class Query:
    metrics: str = about("Rating: only these, with commas between.", default="")
    test: str = about("Rating: the criterion or metric to test systems on.", default="")


def tables_of(campaign: Campaign, query: dict[str, Any]) -> dict[str, Any]:
    only = [name.strip() for name in query["metrics"].split(",") if name.strip()]
    found = Comparison(campaign.corpus, campaign, only=only)
    tested = found.measure(query["test"])
    tables = [
        *(found.rating_table, *found.metric_tables, found.test_table(tested) if tested else None),
        *(*found.correlation_tables, found.agreement_table, found.cut_table),
    ]
    reply = results_reply(
        tables, remarks.grouped({q: one.remarks for q, one in found.agreements.items()})
    )
    reply["remarks"] += found.warnings
    return reply | {"signatures": {m.label: m.metric.signature for m in found.metrics if m.metric}}
