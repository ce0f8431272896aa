"""The results page of a rating campaign."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.kinds.rating.comparison import Comparison
from annotation.models import Member
from annotation.stats import remarks
from annotation.views.acting import reporting
from generation.systems import scoring


def page(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    with reporting(request):
        found = Comparison(campaign.corpus, campaign, only=request.GET.getlist("metric"))
        tested = found.measure(request.GET.get("test", ""))
        orders = campaign.corpus.scorings.all()
        context = {
            "comparison": found,
            "tested": tested,
            "tests": tested and found.test_table(tested),
            "chosen": [one.key for one in found.metrics],
            "remarks": remarks.grouped({q: one.remarks for q, one in found.agreements.items()}),
            "is_scoring": any(scoring.progress(order).is_under_way for order in orders),
        }
        return render(request, "rating/results.html", context)
    return redirect("results", member.campaign.slug)  # the address named a metric that is gone
