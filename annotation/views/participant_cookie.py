"""Mark the browser of someone from Prolific. Neither cookie opens anything.

One says only that a participant was here, for when their login expires. The other lists the
pseudonyms under which the browser has entered studies, and outlasts a sign-in with an account.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from annotation.models import Member

NAME, ENTRIES = "panch_prolific", "panch_studies"
MAX_ENTRIES = 50


def add(request: HttpRequest, response: HttpResponse, member: Member) -> HttpResponse:
    entries = list(dict.fromkeys([member.pseudonym, *entered_as(request)]))[:MAX_ENTRIES]
    for name, value in {NAME: "1", ENTRIES: ".".join(entries)}.items():
        response.set_cookie(
            name,
            value,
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


def entered_as(request: HttpRequest) -> list[str]:
    entries = request.COOKIES.get(ENTRIES, "").split(".")
    return [entry for entry in entries if entry and entry.isprintable()][:MAX_ENTRIES]
