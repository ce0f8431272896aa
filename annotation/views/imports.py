"""Upload a file, see how it is read, and import it or not."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.accounts import access
from annotation.exports.downloads import attachment
from annotation.imports import uploads
from annotation.imports.forms import ReadingForm
from annotation.imports.reports import Report
from annotation.models import Campaign, Upload
from annotation.views.acting import actor, reporting
from corpora.errors import Refusal

LIMITS = {"max_bytes": uploads.MAX_BYTES}
LISTED_PROBLEMS = 50
Holds = Upload.Holds
# The page that a file is sent from, and the one that shows what it added.
PAGES: dict[str, tuple[str, str]] = {
    Holds.DOCUMENTS: ("documents", "documents"),
    Holds.VOTES: ("import-votes", "results"),
    Holds.SUMMARIES: ("systems", "systems"),
    Holds.SCORES: ("systems", "systems"),
}


@login_required
@require_safe
def about_votes(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    return render(request, "imports/votes.html", {"campaign": campaign, **LIMITS})


@login_required
@require_POST
def send(request: HttpRequest, slug: str, holds: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    if holds not in uploads.taken_by(campaign):
        raise Http404
    upload = receive(request, campaign, holds)
    return redirect("upload", slug, upload.pk) if upload else redirect(PAGES[holds][0], slug)


@login_required
@require_http_methods(["GET", "POST"])
def review(request: HttpRequest, slug: str, key: UUID) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    if not (upload := own_upload(request, key, campaign)):
        return gone(request, "overview", slug)
    start, end = PAGES[upload.holds]
    if "discard" in request.POST:
        return discarded(request, upload, start, slug)
    if "confirm" in request.POST:
        with reporting(request):
            uploads.confirm(upload)
        return redirect(request.path)
    shown = context(request, upload)
    if upload.state == Upload.State.IMPORTED and not shown["report"].losses:
        if "X-Only-Looking" not in request.headers:  # the waiting page, which then loads this one
            messages.success(request, shown["report"].summary)
        return redirect(end, slug)
    if rereads(request, shown):
        return redirect(request.path)
    shown |= {"campaign": campaign, "start": start, "end": end}
    return render(request, "imports/review.html", shown)


@login_required
@require_safe
def problems(request: HttpRequest, key: UUID) -> HttpResponse:
    return problems_file(access.own_upload(request.user, key))


def problems_file(upload: Upload) -> HttpResponse:
    lines = Report.from_json(upload.report).problem_lines()
    return attachment("problems.csv", "".join(lines))


def receive(
    request: HttpRequest, campaign: Campaign | None = None, holds: str = Holds.DOCUMENTS
) -> Upload | None:
    files: dict[str, Any] = request.FILES.dict()
    try:
        return uploads.receive(files, by=actor(request), campaign=campaign, holds=holds)
    except Refusal as refusal:
        messages.error(request, f"Not uploaded: {refusal}.")
        return None


def own_upload(request: HttpRequest, key: UUID, campaign: Campaign | None = None) -> Upload | None:
    return actor(request).uploads.filter(pk=key, campaign=campaign).select_related("job").first()


def gone(request: HttpRequest, route: str, *args: str) -> HttpResponse:
    """Someone else's upload gets the same reply, so that its existence stays private."""
    messages.info(request, "That upload was discarded, or has expired.")
    return redirect(route, *args)


def discarded(request: HttpRequest, upload: Upload, route: str, *args: str) -> HttpResponse:
    with reporting(request, f"Nothing of {upload.name} is imported."):
        uploads.discard(upload)
    return redirect(route, *args)


def context(request: HttpRequest, upload: Upload) -> dict[str, Any]:
    report = Report.from_json(upload.report)
    return {
        "upload": upload,
        "report": report,
        "error": upload.failure or report.error,
        "problems": report.problems[:LISTED_PROBLEMS],
        "reading": ReadingForm(request.POST if "reread" in request.POST else None, upload, report),
        **LIMITS,
    }


def rereads(request: HttpRequest, shown: dict[str, Any]) -> bool:
    """Whether the request says how to read the file, which is then read again."""
    if not shown["reading"].is_valid():
        return False
    with reporting(request):
        uploads.read_again(shown["upload"], shown["reading"].options())
    return True


campaign_pages = [
    path("results/import/", about_votes, name="import-votes"),
    path("import/<slug:holds>/", send, name="send-file"),
    path("uploads/<uuid:key>/", review, name="upload"),
]
urlpatterns = [path("uploads/<uuid:key>/problems.csv", problems, name="upload-problems")]
