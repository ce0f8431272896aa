"""Upload a file, see how it is read, and import it or not."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.accounts import access
from annotation.imports import uploads
from annotation.imports.forms import ReadingForm
from annotation.imports.reports import Report
from annotation.models import Campaign, Upload
from annotation.views.acting import actor, reporting
from annotation.views.routing import Routes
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
routes = Routes()


@routes.get("results/import/", "import-votes", gate=access.judged_campaign_led_by)
def about_votes(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render(request, [f"{campaign.kind}/import_votes.html", "imports/votes.html"], LIMITS)


@routes.post("import/<slug:holds>/", "send-file", gate=access.campaign_led_by)
def send(request: HttpRequest, campaign: Campaign, holds: str) -> HttpResponse:
    if holds not in uploads.taken_by(campaign):
        raise Http404
    upload = receive(request, campaign, holds)
    return (
        redirect("upload", campaign.slug, upload.pk)
        if upload
        else redirect(PAGES[holds][0], campaign.slug)
    )


@routes.form("uploads/<uuid:key>/", "upload", gate=access.campaign_led_by)
def review(request: HttpRequest, campaign: Campaign, key: UUID) -> HttpResponse:
    if not (upload := own_upload(request, key, campaign)):
        return gone(request, "overview", campaign.slug)
    start, end = PAGES[upload.holds]
    if "discard" in request.POST:
        return discarded(request, upload, start, campaign.slug)
    if "confirm" in request.POST:
        with reporting(request):
            uploads.confirm(upload)
        return redirect(request.path)
    shown = context(request, upload)
    if upload.state == Upload.State.IMPORTED and not shown["report"].losses:
        if "X-Only-Looking" not in request.headers:  # the waiting page, which then loads this one
            messages.success(request, shown["report"].summary)
        return redirect(end, campaign.slug)
    if rereads(request, shown):
        return redirect(request.path)
    shown |= {"start": start, "end": end}
    return render(request, "imports/review.html", shown)


@routes.get("uploads/<uuid:key>/problems.csv", "upload-problems")
def problems(request: HttpRequest, key: UUID) -> HttpResponse:
    return uploads.problems_file(access.own_upload(request.user, key))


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
