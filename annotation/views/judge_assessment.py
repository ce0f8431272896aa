"""Whether a model judge can replace the campaign's people."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.accounts import access
from annotation.judges.assessment import methods
from annotation.judges.assessment.report import ANNOTATORS, DEFAULT_ANNOTATORS, Assessment
from annotation.models import Campaign
from annotation.reports import escaping
from annotation.stats.alternative_annotator import EPSILONS
from annotation.views.routing import Routes
from corpora.errors import Refusal

routes = Routes(access.judged_campaign_led_by)


@routes.get("judges/<int:pk>/", "judge")
def assessment(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    judge = get_object_or_404(campaign.judges.select_related("use"), pk=pk)
    chosen = request.GET.get("annotators", "")
    try:
        found = Assessment(judge, chosen if chosen in ANNOTATORS else DEFAULT_ANNOTATORS)
    except Refusal as refusal:
        return render(request, "judges/assessment.html", {"judge": judge, "obstacle": refusal})
    paragraph = methods.paragraph(found)
    context = {
        "judge": judge,
        "found": found,
        "choices": [(key, label, EPSILONS[key]) for key, label in ANNOTATORS.items()],
        "biased": [one for one in found.findings if one.biases],
        "ranked": [one for one in found.findings if one.ranking],
        "differing": [one for one in found.findings if one.disagreements],
        "methods": paragraph and {"text": paragraph, "LaTeX": escaping.latex(paragraph)},
    }
    return render(request, "judges/assessment.html", context)
