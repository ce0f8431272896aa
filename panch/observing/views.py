from django.conf import settings
from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST

from annotation.models import Campaign
from panch.observing.metrics import exposition


def healthz(request: HttpRequest) -> JsonResponse:
    """Ready once the database answers. The broker is left out, since annotating needs none."""
    try:
        Campaign.objects.first()
    except DatabaseError:
        return JsonResponse({"status": "the database is not ready"}, status=503)
    return JsonResponse({"status": "ok"})


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.PROMETHEUS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.PROMETHEUS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition(), CONTENT_TYPE_LATEST)
