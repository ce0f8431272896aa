"""Compress scripts and styles as they are served, since an install has no build step to do it."""

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class CompressStaticFiles(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_text = request.path.endswith((".js", ".css"))
        if not (is_text and request.path.startswith(settings.STATIC_URL)):
            return response
        # Compressing makes an ETag weak, which WhiteNoise never matches. Last-Modified serves.
        del response["ETag"]
        return (
            super().process_response(request, response) if response.status_code == 200 else response
        )
