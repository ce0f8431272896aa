"""The tables of the results page, and the exports."""

from collections.abc import Iterable
from typing import Any

from django.http import StreamingHttpResponse

from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.common import Table, table
from annotation.api.routing import Download, Routes
from annotation.api.shapes import about
from annotation.exports import downloads
from annotation.exports.tables import Options
from annotation.kinds.admissibility import comparison, methods, reports
from annotation.kinds.admissibility.results import of_verdicts
from annotation.kinds.admissibility.verdict_table import VerdictTable
from annotation.kinds.rating.comparison import Comparison
from annotation.models import Campaign
from annotation.reports.tables import ReportTable
from annotation.stats import remarks

routes = Routes("Results", access.campaign_led_by)


class ResultsQuery:
    pseudonyms: bool = about("Admissibility: false puts names in the table of pairs.", default=True)
    metrics: str = about("Rating: only these, with commas between.", default="")
    test: str = about("Rating: the criterion or metric to test systems on.", default="")


class Results:
    tables: dict[str, Table] = about("By name. A table with no data is left out.")
    remarks: list[str]
    methods: str = about("Admissibility: a paragraph for a paper.")
    signatures: dict[str, str] = about("Rating: the settings of each metric.")


class ExportQuery:
    form = downloads.OptionsForm


@routes.get("results/", Results, gate=access.judged_campaign_led_by, query=ResultsQuery)
def read_results(call: Call, campaign: Campaign) -> object:
    """Read the tables of an admissibility or rating campaign."""
    return (_of_rating if campaign.kind == "rating" else _of_admissibility)(campaign, call.query)


@routes.get("export/<slug:name>.<slug:ending>", Download, query=ExportQuery)
def export_table(call: Call, campaign: Campaign, name: str, ending: str) -> StreamingHttpResponse:
    """Download a table. The campaign's `tables` has the names and formats."""
    return downloads.export(campaign, name, ending, call.query)


def _of_admissibility(campaign: Campaign, query: dict[str, Any]) -> dict[str, Any]:
    opinions = VerdictTable(campaign)
    picks = comparison.Comparison.of_campaign(campaign, opinions)
    tables = [*picks.verdict_tables, picks.report_table("rouge"), picks.report_table("beams")]
    if not (found := of_verdicts(opinions)):
        return _reply(tables, [])
    lengths = {"tokens": found.by_tokens, "words": found.by_words}
    of_votes = [
        reports.opinions(found),
        *(reports.by_length(own, unit)[1] for unit, own in lengths.items() if own),
        reports.agreement(found),
        reports.differences(found),
        reports.heat_map(found, Options(query["pseudonyms"]).names(campaign)).table,
    ]
    reply = _reply([*of_votes, *tables], reports.remarks(found))
    return reply | {"methods": methods.paragraph(campaign, found)}


def _of_rating(campaign: Campaign, query: dict[str, Any]) -> dict[str, Any]:
    only = [name.strip() for name in query["metrics"].split(",") if name.strip()]
    found = Comparison(campaign.corpus, campaign, only=only)
    tested = found.measure(query["test"])
    tables = [
        *(found.rating_table, *found.metric_tables, found.test_table(tested) if tested else None),
        *(*found.correlation_tables, found.agreement_table, found.cut_table),
    ]
    reply = _reply(tables, remarks.grouped({q: one.remarks for q, one in found.agreements.items()}))
    reply["remarks"] += found.warnings
    return reply | {"signatures": {m.label: m.metric.signature for m in found.metrics if m.metric}}


def _reply(
    tables: Iterable[ReportTable | None], said: list[tuple[str, str, bool]]
) -> dict[str, Any]:
    return {
        "tables": {one.name: table(one) for one in tables if one},
        "remarks": [f"{questions}: {sentence}" for questions, sentence, _ in said],
        "methods": "",
        "signatures": {},
    }
