"""Tell static/js/kept_form.js which submits succeeded, so that it stops keeping their text."""

import re
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

COOKIE = "panch_sent"
PAGE_ID = re.compile(r"[0-9]{1,20}")
# The cookie holds several ids, because the next page may have no form that reads it.
REMEMBERED = 20


def acknowledge(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    page = request.POST.get("page", "")
    if PAGE_ID.fullmatch(page):
        pages = [*PAGE_ID.findall(request.COOKIES.get(COOKIE, "")), page]
        response.set_cookie(
            COOKIE,
            "-".join(pages[-REMEMBERED:]),
            max_age=timedelta(days=30),  # as long as the script keeps text
            secure=settings.SESSION_COOKIE_SECURE,
            samesite="Lax",
        )
    return response
