"""What views share that act on someone's behalf."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from annotation.models import Person
from corpora.errors import Refusal


def actor(request: HttpRequest) -> Person:
    assert isinstance(request.user, Person), "the view lacks login_required"
    return request.user


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """Tell on the next page that the block worked, or why it was refused."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, as_sentence(refusal))
    else:
        if success:
            messages.success(request, success)


def as_sentence(refusal: Refusal) -> str:
    """Refusals are worded to follow a command's name."""
    text = str(refusal).removesuffix(".")
    return f"{text[:1].upper()}{text[1:]}."
