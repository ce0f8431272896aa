"""A preference campaign's fields of the shared routes, and its results."""

from typing import Any

from annotation.api.kind_routes import Api, results_reply
from annotation.api.shapes import optional
from annotation.kinds.preference import pairs
from annotation.kinds.preference.report import Report
from annotation.kinds.systems import api as systems
from annotation.models import Campaign


class Choices:
    choices: dict[str, int | None] = optional(
        "Preference: for each question, the id of the better candidate, or null for a tie."
    )
    comments: dict[str, str] = optional("Preference: the text of each comment.")


def results(campaign: Campaign, query: dict[str, Any]) -> dict[str, Any]:
    report = Report(pairs.results(campaign))
    reply = results_reply(report.tables, report.remarks)
    reply["remarks"] += [f"{label}: {sentence}" for label, sentence in report.biases]
    methods = report.methods(pairs.design(campaign)) if report.sections else ""
    return reply | {"finding": " ".join(report.findings), "methods": methods}


API = Api([systems.routes], fields={"Submission": Choices}, results=results)
