"""Import votes: choose a file, read what would happen, confirm.

The browser sends the file for the preview and again to confirm, so none is kept in between.
"""

from pathlib import Path
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import get_valid_filename
from django.views.decorators.http import require_http_methods

from annotation import access, kinds
from annotation.kinds.judging.vote_import import Report, import_votes
from annotation.models import Campaign
from annotation.views.acting import actor, as_sentence
from corpora.errors import Refusal
from corpora.formats.files import InputFile

MAX_MEGABYTES = 50
ENDINGS = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
LISTED_PROBLEMS, LISTED_VOTERS = 50, 30


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def page(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    questions = kinds.of(campaign).questions
    context: dict[str, Any] = {"campaign": campaign, "endings": ENDINGS, "limit": MAX_MEGABYTES}
    if request.method == "POST":
        is_confirmed = "confirm" in request.POST
        try:
            report = _import(request, campaign, preview=not is_confirmed)
        except Refusal as refusal:
            context["refusal"] = as_sentence(refusal)
            return render(request, "judging/import_votes.html", context, status=400)
        if is_confirmed:
            lead_in = "Votes imported." if report.plan.new else "Nothing new to import."
            messages.success(request, f"{lead_in} {report.summary}")
            return redirect("results", slug)
        context |= {
            "report": report,
            "columns": [(q.label, report.matched.columns[q.field]) for q in questions],
            "problems": report.problems[:LISTED_PROBLEMS],
            "voters": report.plan.new_voters[:LISTED_VOTERS],
        }
    return render(request, "judging/import_votes.html", context)


def _import(request: HttpRequest, campaign: Campaign, *, preview: bool) -> Report:
    upload = request.FILES.get("file")
    if upload is None:
        raise Refusal("choose a file")
    name = upload.name or ""
    if not name.lower().endswith(ENDINGS):
        raise Refusal("save the votes as CSV, TSV, JSON or JSON Lines, with that ending")
    if (upload.size or 0) > MAX_MEGABYTES * 10**6:
        raise Refusal(f"the file is over {MAX_MEGABYTES} MB; split it, keeping documents whole")
    file = InputFile(Path(get_valid_filename(name)[-60:]), data=upload.read())
    return import_votes(campaign, file, by=actor(request), preview=preview)


urlpatterns = [path("results/import/", page, name="import-votes")]
