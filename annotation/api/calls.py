"""An API request as a route sees it: the person, the validated input, and pagination."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from django import forms
from django.core.paginator import Paginator
from django.http import Http404
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from annotation.accounts import addresses
from annotation.api.shapes import about, serializer_of
from annotation.models import Person

PAGE_SIZE, MAX_PAGE_SIZE = 100, 1000
Form = TypeVar("Form", bound=forms.Form)


class PageQuery:
    page: int = about(default=1, min_value=1)
    page_size: int = about(default=PAGE_SIZE, min_value=1, max_value=MAX_PAGE_SIZE)


class Page:
    count: int = about("On all pages together.")
    next: str | None = about("The address of the next page.")
    previous: str | None


@cache
def page_of(shape: Any) -> type:
    name = f"{shape.__name__.removesuffix('Shape')}Page"
    return type(name, (Page,), {"__annotations__": {"results": list[shape]}})


@dataclass
class Call:
    """Input is checked when it is first read, so that a route can refuse an outsider before."""

    request: Request
    body_shape: type | None
    query_shape: type | None
    context: dict[str, Any]  # for serializers whose fields depend on the campaign

    @property
    def person(self) -> Person:
        assert isinstance(self.request.user, Person)
        return self.request.user

    @cached_property
    def body(self) -> dict[str, Any]:
        return _validated(self.body_shape, self.request.data, self.context)

    @cached_property
    def query(self) -> dict[str, Any]:
        return _validated(self.query_shape, self.request.query_params.dict(), self.context)

    def page(
        self, items: Any, expand: Callable[[list[Any]], Iterable[Any]] = list
    ) -> dict[str, Any]:
        """`expand` adds what is too costly to read for all the items."""
        number, pages = self.query["page"], Paginator(items, self.query["page_size"])
        if number > pages.num_pages:
            raise Http404(f"The last page is {pages.num_pages}.")
        here = addresses.public(self.request, self.request.get_full_path().partition("?")[0])
        query = dict(self.request.query_params.lists())
        before, after = (
            f"{here}?{urlencode(sorted({**query, 'page': number + step}.items()), doseq=True)}"
            for step in (-1, 1)
        )
        return {
            "count": pages.count,
            "next": after if number < pages.num_pages else None,
            "previous": before if number > 1 else None,
            "results": list(expand(list(pages.page(number)))),
        }


def filled(make: Callable[[Any], Form], sent: Mapping[str, Any]) -> Form:
    """Validate a partial update with a page's form. Fields not sent keep their initial values."""
    blank = make(None)
    shown = {name: f.value() for f in blank for name in (f.html_name, f.html_initial_name)}
    changes = {blank.add_prefix(name): value for name, value in sent.items()}
    return checked(make(shown | changes), sent)


def checked(form: Form, sent: Mapping[str, Any]) -> Form:
    """Also refuses a value for a field that this instance of the form does not offer."""
    for name, value in sent.items():
        if name not in form.fields and value not in ("", None):
            raise ValidationError({name: ["This cannot be chosen here, or not any more."]})
    if not form.is_valid():
        raise ValidationError({name: _causes(form, name) for name in form.errors})
    return form


def values_of(form: forms.Form) -> dict[str, Any]:
    return {field.name: field.value() for field in form}


def _causes(form: forms.Form, name: str) -> list[str]:
    causes = [str(cause) for cause in form.errors[name]]
    if form.has_error(name, "invalid_choice"):
        choices = getattr(form.fields[name], "choices", ())
        causes.append(f"The choices are: {', '.join(repr(str(value)) for value, _ in choices)}.")
    return causes


def _validated(shape: type | None, data: Any, context: dict[str, Any]) -> dict[str, Any]:
    assert shape, "the route declares no such input"
    serializer = serializer_of(shape)(data=data, context=context)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
