"""What a judge's page holds."""

from typing import Literal

from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call
from annotation.api.common import Table, table
from annotation.api.routing import Routes
from annotation.api.shapes import about, at
from annotation.errors import Conflict
from annotation.judges.assessment import methods
from annotation.judges.assessment.report import DEFAULT_ANNOTATORS, Assessment, Disagreement
from annotation.judges.assessment.verdicts import Result
from annotation.models import Campaign
from annotation.reports.prose import joined
from corpora.errors import Refusal

routes = Routes("Model judges", access.judged_campaign_led_by)


class AssessmentQuery:
    annotators: Literal["crowd", "skilled", "experts"] = about(
        "Who the people are, which sets epsilon to 0.1, 0.15 or 0.2.", default=DEFAULT_ANNOTATORS
    )


class AssessedQuestion:
    key: str = at("verdict.figures.criterion.field")
    label: str = at("verdict.label")
    result: Result = at("verdict.result.value")
    reason: str = at("verdict.reason")
    warnings: list[str] = at("verdict.warnings", "Why a pass may prove little.")
    winning_rate: float | None = at("verdict.figures.outcome.winning_rate")
    advantage: float | None = at("verdict.figures.outcome.advantage")
    biases: list[str]
    ranking: str = about("Whether it orders the systems as people do. Empty without systems.")
    disagreements: list[Disagreement] = about("The widest first. `task` is an id under `sets/`.")


class JudgeAssessment:
    finding: str
    epsilon: float = at("found.epsilon")
    total: int = at("found.items", "Distinct summaries, or pairs.")
    answered: int = at("found.answered", "By the judge. The figures leave out the others.")
    failed: int = at("found.answers.failed", "Those on which it gave no usable answer.")
    answers_needed: int = at("found.answers_needed", "From people, at least, for a verdict.")
    remarks: list[str]
    questions: list[AssessedQuestion] = at("found.findings", "One for each criterion.")
    tables: dict[str, Table] = about("By name. A table with no data is left out.")
    methods: str = about("A paragraph for a paper. Empty until there is a verdict.")


@routes.get("judges/<int:pk>/assessment/", JudgeAssessment, query=AssessmentQuery)
def assess_judge(call: Call, campaign: Campaign, pk: int) -> object:
    """Read whether a judge can replace people. It is 409 if the questions have changed since."""
    judge = get_object_or_404(campaign.judges, pk=pk)
    try:
        found = Assessment(judge, call.query["annotators"])
    except Refusal as refusal:
        raise Conflict(str(refusal)) from refusal
    simulated = "The people’s answers are simulated." * campaign.is_simulated
    return {
        "found": found,
        "finding": joined(simulated, found.headline),
        "remarks": list(filter(None, [found.shortfall, found.coverage, found.on_guidelines])),
        "tables": {one.name: table(one) for one in found.tables},
        "methods": methods.paragraph(found),
    }
