"""Mark the browser of someone from Prolific, who has no password for when their login expires.

The cookie names no person or campaign, and opens nothing.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

NAME = "panch_prolific"


def add(response: HttpResponse) -> HttpResponse:
    response.set_cookie(
        NAME,
        "1",
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def remove(response: HttpResponse) -> HttpResponse:
    response.delete_cookie(NAME, samesite="Lax")
    return response


def is_set(request: HttpRequest) -> bool:
    return request.COOKIES.get(NAME) == "1"
