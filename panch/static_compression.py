"""Compress scripts and styles as they are served, since an install has no build step to do it."""

import gzip
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.cache import patch_vary_headers

Respond = Callable[[HttpRequest], Any]


def compress_static_files(respond: Respond) -> Respond:
    # Each file is compressed once, since a crowd of newcomers asks for the same few.
    compressed: dict[tuple[str, str], bytes] = {}

    def middleware(request: HttpRequest) -> Any:
        response, path = respond(request), request.path
        if not (path.endswith((".js", ".css")) and path.startswith(settings.STATIC_URL)):
            return response
        version = path, response.get("ETag", "")
        # A compressed file would need a weak ETag, which WhiteNoise never matches.
        del response["ETag"]  # Last-Modified serves
        patch_vary_headers(response, ["Accept-Encoding"])
        is_whole = request.method == "GET" and response.status_code == 200
        is_accepted = "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", "")
        if is_whole and is_accepted and not response.has_header("Content-Encoding"):
            if version not in compressed:
                compressed[version] = gzip.compress(response.getvalue(), mtime=0)
            response.streaming_content = [compressed[version]]
            response["Content-Encoding"] = "gzip"
            response["Content-Length"] = len(compressed[version])
        return response

    return middleware
