"""From a file to a draft campaign: upload it, look at it, and choose what is done with it."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation import access
from annotation.setup import drafting, uploads
from annotation.setup.forms import CampaignForm
from annotation.setup.preview import preview
from annotation.views import uploading


@login_required
@require_http_methods(["GET", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    access.creator(request.user)
    is_sent = request.method == "POST"
    if is_sent and (upload := uploading.receive(request)):
        return redirect("new-campaign-preview", upload.pk)
    return render(request, "setup/new.html", uploading.LIMITS, status=400 if is_sent else 200)


@login_required
@require_http_methods(["GET", "POST"])
def choose(request: HttpRequest, key: UUID) -> HttpResponse:
    person = access.creator(request.user)
    # In this order, a second click finds either the upload or the campaign made from it.
    upload = uploading.own_upload(request, key)
    if made := drafting.made_with(key, person):
        return redirect("overview", made.slug)
    if upload is None:
        return uploading.gone(request, "new-campaign")
    if uploading.rereads(request, upload):
        return redirect(request.path)
    contents = uploads.read(upload)
    form = CampaignForm(
        request.POST if request.method == "POST" else None, contents=contents, person=person
    )
    if form.is_valid() and not contents.error:
        return redirect("overview", drafting.from_file(contents, form.plan(key), by=person).slug)
    context = {
        **uploading.context(upload),
        "error": contents.error,
        "preview": preview(contents),
        "form": form,
    }
    return render(request, "setup/new_preview.html", context, status=400 if form.is_bound else 200)


urlpatterns = [
    path("new-campaign/", start, name="new-campaign"),
    path("new-campaign/<uuid:key>/", choose, name="new-campaign-preview"),
]
