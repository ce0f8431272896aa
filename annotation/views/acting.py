"""Helpers for views that change something: who is acting, and how the outcome is reported."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.models import Person
from corpora.errors import Refusal


def actor(request: HttpRequest) -> Person:
    assert isinstance(request.user, Person), "the page is open to everyone"
    return request.user


def number_in(request: HttpRequest, name: str) -> int | None:
    """A hidden field's whole number, if the form has one that a database can take."""
    text = request.POST.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def way_back(request: HttpRequest) -> str:
    """The path on this site that `next` names, or an empty string."""
    path = request.POST.get("next") or request.GET.get("next", "")
    is_safe = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return path if is_safe and path.isprintable() else ""


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """Show `success` on the next page, or the message of a Refusal that the block raises."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, as_sentence(refusal))
    else:
        if success:
            messages.success(request, success)


def as_sentence(refusal: Refusal) -> str:
    """Capitalise and end a refusal's message, which is written to follow a command's name."""
    text = str(refusal).removesuffix(".")
    return f"{text[:1].upper()}{text[1:]}."
