"""What the pages share that take a file and preview it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.models import Campaign, Upload
from annotation.setup import uploads
from annotation.setup.forms import ReadingForm
from annotation.views.acting import actor
from corpora.errors import Refusal

LIMITS = {"max_bytes": uploads.MAX_BYTES, "max_documents": uploads.MAX_DOCUMENTS}


def receive(request: HttpRequest, campaign: Campaign | None = None) -> Upload | None:
    try:
        return uploads.receive(request.FILES.get("file"), by=actor(request), campaign=campaign)
    except Refusal as refusal:
        messages.error(request, f"Not uploaded: {refusal}.")
        return None


def own_upload(request: HttpRequest, key: UUID, campaign: Campaign | None = None) -> Upload | None:
    return actor(request).uploads.filter(pk=key, campaign=campaign).first()


def gone(request: HttpRequest, route: str, *args: str) -> HttpResponse:
    """Also the answer to someone else's upload."""
    messages.info(request, "That upload has been used already, or has expired.")
    return redirect(route, *args)


def rereads(request: HttpRequest, upload: Upload) -> bool:
    """Whether the request only says how to read the file, which is then noted."""
    if "reread" not in request.POST:
        return False
    if (form := ReadingForm(request.POST)).is_valid():
        Upload.objects.filter(pk=upload.pk).update(**form.cleaned_data)
    else:
        messages.error(request, "Choose a format and an encoding from the lists.")
    return True


def context(upload: Upload) -> dict[str, Any]:
    chosen = {"format": upload.format, "encoding": upload.encoding}
    return {"upload": upload, "reading": ReadingForm(initial=chosen, label_suffix=""), **LIMITS}
