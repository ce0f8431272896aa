"""The tables of the results page, and the exports."""

from django.http import StreamingHttpResponse

from annotation.accounts import access
from annotation.api import kind_routes
from annotation.api.calls import Call
from annotation.api.common import Table, table
from annotation.api.kind_routes import with_kinds_fields
from annotation.api.routing import Download, Routes
from annotation.api.shapes import about
from annotation.exports import downloads
from annotation.models import Campaign
from annotation.questions.span_results import CampaignSpans

routes = Routes("Results", access.campaign_led_by)


@with_kinds_fields
class ResultsQuery:
    pass


class Results:
    tables: dict[str, Table] = about("By name. A table with no data is left out.")
    remarks: list[str]
    finding: str = about("Which systems are better, in plain words. Empty for admissibility.")
    methods: str = about("A paragraph for a paper.")
    signatures: dict[str, str] = about("Rating: the settings of each metric.")


class SpanTables:
    tables: dict[str, Table] = about("By name: `span-rates-KEY` and `span-agreement-KEY`.")


class ExportQuery:
    form = downloads.OptionsForm


@routes.get("results/", Results, gate=access.judged_campaign_led_by, query=ResultsQuery)
def read_results(call: Call, campaign: Campaign) -> object:
    """Read the tables of an admissibility or rating campaign."""
    return kind_routes.of(campaign).results(campaign, call.query)


@routes.get("spans/", SpanTables, gate=access.judged_campaign_led_by)
def read_span_results(call: Call, campaign: Campaign) -> object:
    """Read each span question's rates by system, and its agreement."""
    found = CampaignSpans(campaign)
    tables = [one for question in found.questions for one in found.results(question).tables]
    return {"tables": {one.name: table(one) for one in tables}}


@routes.get("export/<slug:name>.<slug:ending>", Download, query=ExportQuery)
def export_table(call: Call, campaign: Campaign, name: str, ending: str) -> StreamingHttpResponse:
    """Download a table. The campaign's `tables` has the names and formats."""
    return downloads.export(campaign, name, ending, call.query)
