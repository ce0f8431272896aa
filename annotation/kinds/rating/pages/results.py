"""The results page of a rating campaign, and the examples behind it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import patch_vary_headers

from annotation.accounts import access
from annotation.kinds.rating.comparison import Comparison
from annotation.kinds.rating.findings import methods
from annotation.kinds.rating.findings.examples import MOST_SHOWN, SHOWN, Differences
from annotation.kinds.rating.findings.finding import Finding
from annotation.models import Campaign, Member
from annotation.reports import escaping
from annotation.stats import remarks
from annotation.views.acting import reporting
from annotation.views.routing import Routes
from generation.systems import scoring

# Most of the page's cost is in these folds, so each is computed only when it is opened.
ON_DEMAND = ("metrics", "correlations")

routes = Routes(access.lead_of("rating"))


def page(request: HttpRequest, member: Member) -> HttpResponse:
    campaign, opened = member.campaign, request.GET.get("open", "")
    with reporting(request):
        found = Comparison(campaign.corpus, campaign, only=request.GET.getlist("metric"))
        tested = found.measure(request.GET.get("test", ""))
        context: dict[str, object] = {
            "comparison": found,
            "tested": tested,
            "opened": opened if opened or found.criteria else "metrics",
            "chosen": [one.key for one in found.metrics],
        }
        if opened in ON_DEMAND and "HX-Request" in request.headers:
            response = render(request, f"rating/comparison/{opened}.html", context)
        else:
            context |= _findings(found, Finding.of(found, tested)) if tested else {}
            response = render(request, "rating/results.html", context)
        patch_vary_headers(response, ["HX-Request"])
        return response
    # The address named a metric that is gone.
    response = redirect("results", campaign.slug)
    if "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Redirect": response["Location"]})
    return response


@routes.get("results/examples/", "examples")
def examples(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    with reporting(request):
        found = Comparison(campaign.corpus, campaign)
        asked = {name: request.GET.get(name, "") for name in ("test", "first", "second")}
        count = MOST_SHOWN if "more" in request.GET else SHOWN
        differences = Differences.of(found, count=count, **asked)
        context = {
            "comparison": found,
            "differences": differences,
            "tested": differences.measure,
            "pair": [side.system for side in differences.sides],
            "has_more": any(count < min(side.ahead_on, MOST_SHOWN) for side in differences.sides),
        }
        return render(request, "rating/examples.html", context)
    return redirect("results", campaign.slug)


def _findings(found: Comparison, finding: Finding) -> dict[str, object]:
    paragraph = methods.paragraph(found)
    return {
        "finding": finding,
        "pair": list(finding.standing.merits)[:2],
        "tests": found.test_table(finding.measure),
        "remarks": remarks.grouped({q: one.remarks for q, one in found.agreements.items()}),
        "methods": {"text": paragraph, "LaTeX": escaping.latex(paragraph)},
        "is_scoring": any(
            scoring.progress(one).is_under_way for one in found.corpus.scorings.all()
        ),
    }
