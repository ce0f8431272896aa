"""Where a lead excludes everyone who is not in Prolific's own list of submissions."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.accounts import access
from annotation.prolific import submissions
from annotation.views.acting import actor
from corpora.errors import Refusal


@never_cache
@login_required
@require_http_methods(["GET", "POST"])
def check(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    if "exclude" in request.POST:
        # Exclude only the people whom the page listed, not any who have joined since.
        shown = request.POST["exclude"].split()
        chosen = [p.member for p in submissions.comparable(campaign) if str(p.member_id) in shown]
        submissions.exclude(chosen, by=actor(request))
        messages.success(request, f"Excluded {len(chosen):,} participant{pluralize(chosen)}.")
        return redirect("prolific", slug)
    context: dict[str, object] = {"campaign": campaign}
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
