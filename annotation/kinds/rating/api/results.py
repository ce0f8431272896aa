"""What the Comparison page holds."""

from typing import Any

from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.kind_routes import results_reply
from annotation.api.routing import Routes
from annotation.api.shapes import about, at
from annotation.kinds.rating.comparison import Comparison
from annotation.kinds.rating.findings import methods
from annotation.kinds.rating.findings.examples import MOST_SHOWN, SHOWN, Differences
from annotation.kinds.rating.findings.finding import Finding
from annotation.models import Campaign
from annotation.stats import remarks

routes = Routes("Results", access.lead_of("rating"))


class Query:
    metrics: str = about("Rating: only these, with commas between.", default="")
    test: str = about("Rating: the criterion or metric to test systems on.", default="")


class ExamplesQuery:
    first: str = about("A system's name. By default the two that lead are compared.", default="")
    second: str = about(default="")
    test: str = about("The criterion or metric to compare them by.", default="")
    count: int = about("For each system.", default=SHOWN, min_value=1, max_value=MOST_SHOWN)


class ExampleSummary:
    system: str
    text: str
    value: float = at("figure.estimate.value", "Its mean rating, share of answers, or score.")


class ExampleSource:
    document: str
    task: int | None = about("Its id under `sets/`. Null if it was not up for rating.")
    source: str
    summaries: list[ExampleSummary]


class ExamplesOfSystem:
    system: str
    ahead_on: int = about("Sources. Where neither end is better, those where it is higher.")
    examples: list[ExampleSource] = about("The widest gap first.")


class Examples:
    test: str = at("measure.key")
    sides: list[ExamplesOfSystem]
    ties: int


def tables_of(campaign: Campaign, query: dict[str, Any]) -> dict[str, Any]:
    only = [name.strip() for name in query["metrics"].split(",") if name.strip()]
    found = Comparison(campaign.corpus, campaign, only=only)
    tested = found.measure(query["test"])
    reply = results_reply(
        found.tables(tested),
        remarks.grouped({q: one.remarks for q, one in found.agreements.items()}),
    )
    reply["remarks"] += found.warnings
    return reply | {
        "finding": Finding.of(found, tested).text if tested else "",
        "methods": methods.paragraph(found),
        "signatures": {one.label: one.metric.signature for one in found.metrics if one.metric},
    }


@routes.get("results/examples/", Examples, query=ExamplesQuery)
def read_examples(call: Call, campaign: Campaign) -> object:
    """Read the sources on which two systems differ most, in favour of each."""
    return Differences.of(Comparison(campaign.corpus, campaign), **call.query)
