"""Where a lead excludes everyone who is not in Prolific's own list of submissions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from annotation.accounts import access
from annotation.models import Campaign
from annotation.prolific import submissions
from annotation.views.acting import actor
from annotation.views.routing import Routes
from corpora.errors import Refusal

routes = Routes(access.campaign_led_by)


@routes.form("prolific/unlisted/", "prolific-unlisted")
@never_cache
def check(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if "exclude" in request.POST:
        # Exclude only the people whom the page listed, not any who have joined since.
        shown = request.POST["exclude"].split()
        chosen = [p.member for p in submissions.comparable(campaign) if str(p.member_id) in shown]
        submissions.exclude(chosen, by=actor(request))
        messages.success(request, f"Excluded {len(chosen):,} participant{pluralize(chosen)}.")
        return redirect("prolific", campaign.slug)
    context: dict[str, object] = {}
    if request.method == "POST":
        try:
            context["comparison"] = submissions.compare(campaign, _listed(request))
        except Refusal as refusal:
            context["problem"] = refusal
    status = 400 if "problem" in context else 200
    return render(request, "prolific/unlisted.html", context, status=status)


def _listed(request: HttpRequest) -> submissions.Listed:
    if not (files := request.FILES.getlist("files")):
        raise Refusal("Choose a file first")
    lists = (submissions.read(f.name or "", f.read(submissions.MAX_BYTES + 1)) for f in files)
    return set().union(*lists)
