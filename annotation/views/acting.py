"""Helpers for views that change something: who is acting, and how the outcome is reported."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from annotation.models import Person
from corpora.errors import Refusal


def actor(request: HttpRequest) -> Person:
    assert isinstance(request.user, Person), "the page is open to everyone"
    return request.user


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
