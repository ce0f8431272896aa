from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.urls import include, path

from annotation.api import errors
from annotation.models import Campaign


def healthz(request: HttpRequest) -> JsonResponse:
    """Ready once the database answers. The broker is left out, since annotating needs none."""
    try:
        Campaign.objects.first()
    except DatabaseError:
        return JsonResponse({"status": "the database is not ready"}, status=503)
    return JsonResponse({"status": "ok"})


urlpatterns = [path("healthz", healthz), path("", include("annotation.urls"))]
handler400, handler404, handler500 = errors.bad_request, errors.not_found, errors.server_error
