"""The pages that create a campaign: upload a file, check how it was read, and choose a task."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.accounts import access
from annotation.imports import uploads
from annotation.models import Upload
from annotation.setup import from_upload
from annotation.setup.forms import CampaignForm
from annotation.views import imports
from annotation.views.generation import awaits_consent, estimate_context
from annotation.views.routing import Routes

routes = Routes()


@routes.form("new-campaign/", "new-campaign")
def start(request: HttpRequest) -> HttpResponse:
    access.creator(request.user)
    is_sent = request.method == "POST"
    if is_sent and (upload := imports.receive(request)):
        return redirect("new-campaign-preview", upload.pk)
    return render(request, "setup/new.html", imports.LIMITS, status=400 if is_sent else 200)


@routes.form("new-campaign/<uuid:key>/", "new-campaign-preview")
def choose(request: HttpRequest, key: UUID) -> HttpResponse:
    person = access.creator(request.user)
    upload = imports.own_upload(request, key)
    if made := from_upload.made_with(key, person):
        return redirect("overview", made.slug)
    if upload is None:
        return imports.gone(request, "new-campaign")
    if "discard" in request.POST:
        return imports.discarded(request, upload, "new-campaign")
    shown = imports.context(request, upload)
    if imports.rereads(request, shown):
        return redirect(request.path)
    is_chosen = request.method == "POST" and "reread" not in request.POST
    form = CampaignForm(request.POST if is_chosen else None, upload=upload, person=person)
    if form.is_valid() and upload.state != Upload.State.CHECKING and not shown["report"].error:
        if awaits_consent(request, estimate := form.estimate()):
            shown |= {"form": form, **estimate_context(estimate)}
            return render(request, "setup/new_preview.html", shown)
        uploads.confirm(upload, plan=form.plan(key))
        made = from_upload.made_with(key, person)
        return redirect("overview", made.slug) if made else redirect(request.path)
    status = 400 if request.method == "POST" else 200
    return render(request, "setup/new_preview.html", shown | {"form": form}, status=status)
