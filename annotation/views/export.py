from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBadRequest,
    StreamingHttpResponse,
)

from annotation.accounts import access
from annotation.exports import downloads
from annotation.models import Campaign
from annotation.views.acting import as_sentence
from annotation.views.routing import Routes
from corpora.errors import Refusal

routes = Routes(access.campaign_led_by)


@routes.get("export/<slug:name>.<slug:format>", "export")
def export(
    request: HttpRequest, campaign: Campaign, name: str, format: str
) -> HttpResponse | StreamingHttpResponse:
    try:
        return downloads.export(campaign, name, format, request.GET)
    except Refusal as refusal:
        return HttpResponseBadRequest(as_sentence(refusal), "text/plain; charset=utf-8")
