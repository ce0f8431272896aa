"""The tables of the Results page."""

from typing import Any

from annotation.api.kind_routes import results_reply
from annotation.api.shapes import about
from annotation.exports.tables import Options
from annotation.kinds.admissibility import comparison, methods, reports
from annotation.kinds.admissibility.results import of_verdicts
from annotation.kinds.admissibility.verdict_table import VerdictTable
from annotation.models import Campaign


class Query:
    pseudonyms: bool = about("Admissibility: false puts names in the table of pairs.", default=True)


def tables_of(campaign: Campaign, query: dict[str, Any]) -> dict[str, Any]:
    tallied = VerdictTable(campaign)
    picks = comparison.Comparison.of_campaign(campaign, tallied)
    tables = [*picks.verdict_tables, picks.report_table("rouge"), picks.report_table("beams")]
    if not (found := of_verdicts(tallied)):
        return results_reply(tables, [])
    of_votes = [
        reports.verdict_rates(found),
        *(table for _, table in reports.by_length(found).values()),
        reports.agreement(found),
        reports.differences(found),
        reports.heat_map(found, Options(query["pseudonyms"]).names(campaign)).table,
    ]
    reply = results_reply([*of_votes, *tables], reports.remarks(found))
    return reply | {"methods": methods.paragraph(campaign, found, trained_on=picks.trained_on)}
