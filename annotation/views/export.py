from django.contrib.auth.decorators import login_required
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBadRequest,
    StreamingHttpResponse,
)

from annotation.accounts import access
from annotation.exports import downloads
from annotation.views.acting import as_sentence
from corpora.errors import Refusal


@login_required
def export(
    request: HttpRequest, slug: str, name: str, format: str
) -> HttpResponse | StreamingHttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    try:
        return downloads.export(campaign, name, format, request.GET)
    except Refusal as refusal:
        return HttpResponseBadRequest(as_sentence(refusal), "text/plain; charset=utf-8")
