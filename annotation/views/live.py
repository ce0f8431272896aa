"""Pages that refresh by themselves. static/js/monitoring/live.js is the other half."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers, patch_vary_headers


def render_live(
    request: HttpRequest, page: str, part: str, context: dict[str, Any]
) -> HttpResponse:
    """A refresh gets only the part, so it never uses up a message meant for another tab."""
    is_refresh = "HX-Request" in request.headers
    response = render(request, part if is_refresh else page, context | {"part": part})
    response["Panch-Live"] = "1"
    add_never_cache_headers(response)
    patch_vary_headers(response, ["HX-Request"])
    return response
