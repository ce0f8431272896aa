"""Every API error is {"detail": a sentence}."""

from collections.abc import Iterator
from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.errors import Conflict, NotAllowed
from corpora.errors import Refusal

STATUSES = {Conflict: 409, NotAllowed: 403}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, STATUSES.get(type(error), 400))
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply."}, 400)
    if isinstance(error, ValidationError):
        return Response({"detail": " ".join(_messages(error.detail))}, 400)
    return exception_handler(error, context)


def _messages(detail: object, path: str = "") -> Iterator[str]:
    """Flatten nested errors, as in "answers.2.content: This field is required."."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _messages(inner, path if key == "non_field_errors" else f"{path}.{key}")
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _messages(inner, path if isinstance(inner, str) else f"{path}.{index}")
    else:
        yield f"{path[1:]}: {detail}" if path else str(detail)
