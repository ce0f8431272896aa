"""Every API error is {"detail": a sentence}, and a "code" where a page can offer a way on."""

import sys
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.api.shapes import optional
from annotation.errors import Conflict, NeedsConsent, NotAllowed, QuestionsChanged
from annotation.imports.reports import printable
from corpora.disk import full_disk
from corpora.errors import Refusal
from corpora.formats.rows import RowError

STATUSES: dict[type, int] = {Conflict: 409, NotAllowed: 403}
CODES: dict[type, str] = {NeedsConsent: "consent", QuestionsChanged: "questions"}
NO_ROOM = "The server’s disk is full. Try again once its admin has made room."


class Error:
    detail: str
    code: str = optional(
        "`consent`, when the consent page must be agreed to first. `questions`, when what was "
        "sent was made for questions that have been replaced."
    )


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    response = _response(error, context)
    if response is not None:
        # It may quote what was sent, and UTF-8 cannot carry a lone surrogate.
        response.data = {"detail": printable(str(response.data["detail"]))}
        if code := CODES.get(type(error)):
            response.data["code"] = code
    return response


def _response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal | RowError):
        status = next((n for kind, n in STATUSES.items() if isinstance(error, kind)), 400)
        return Response({"detail": str(error)}, status)
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply."}, 400)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The body is too large. Files go to an upload route."}, 413)
    if isinstance(error, SuspiciousOperation):
        return Response({"detail": "The request is malformed, or has too many parts."}, 400)
    if isinstance(error, ValidationError):
        return Response({"detail": " ".join(_messages(error.detail))}, 400)
    return exception_handler(error, context)


def _messages(detail: object, path: str = "") -> Iterator[str]:
    """Flatten nested errors, as in "answers.2.content: This field is required."."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            is_general = key in ("non_field_errors", "__all__")
            yield from _messages(inner, path if is_general else f"{path}.{key}")
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _messages(inner, path if isinstance(inner, str) else f"{path}.{index}")
    else:
        yield f"{path[1:]}: {detail}" if path else str(detail)


def _outside_views(page: Any, status: int, detail: str) -> Callable[..., HttpResponse]:
    def respond(request: HttpRequest, *given: Any, **named: Any) -> HttpResponse:
        if request.path_info.startswith("/api/"):
            return JsonResponse({"detail": detail}, status=status)
        response: HttpResponse = page(request, *given, **named)
        return response

    return respond


def _no_room_page(request: HttpRequest) -> HttpResponse:
    page = render_to_string("507.html", {"sentence": NO_ROOM})  # no request, so no session is read
    return HttpResponse(page, status=HTTPStatus.INSUFFICIENT_STORAGE)


bad_request = _outside_views(defaults.bad_request, 400, "The request is malformed.")
not_found = _outside_views(defaults.page_not_found, 404, "No such route. See /api/v1/docs/.")
_failed = _outside_views(defaults.server_error, 500, "The server failed, and has logged why.")
_no_room = _outside_views(_no_room_page, HTTPStatus.INSUFFICIENT_STORAGE, NO_ROOM)


def server_error(request: HttpRequest) -> HttpResponse:
    return (_no_room if full_disk(sys.exception()) else _failed)(request)
