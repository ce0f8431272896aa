"""Turn plain functions into routes, each with its access check and its entry in the schema."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.cache import add_never_cache_headers
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.accounts.access import Gate
from annotation.api.calls import Call, Page, PageQuery
from annotation.api.errors import Error
from annotation.api.shapes import serializer_of

View = Callable[..., Any]


class Download:
    """The shape of a reply that is a file."""


class JsonDownload:
    """The same for a file that is one JSON object."""


class YamlDownload:
    """The same in YAML."""


@dataclass(frozen=True)
class Operation:
    view: View
    tag: str
    gate: Gate | None
    reply: type | None
    body: type | None = None
    query: type | None = None
    status: int = 200
    takes_files: bool = False

    def answer(self, request: Request, **named: Any) -> HttpResponseBase:
        let_in = [self.gate(request.user, named.pop("slug"))] if self.gate else []
        context = {"subject": let_in[0]} if let_in else {}
        found = self.view(Call(request, self.body, self.query, context), *let_in, **named)
        response: HttpResponseBase
        if isinstance(found, HttpResponseBase):
            response = found
        elif self.reply is None:
            response = Response(status=204)
        else:
            response = Response(serializer_of(self.reply)(found, context=context).data, self.status)
        add_never_cache_headers(response)
        return response

    def handler(self, is_described: bool) -> Callable[..., HttpResponseBase]:
        def handle(_: APIView, request: Request, **named: Any) -> HttpResponseBase:
            return self.answer(request, **named)

        if not is_described:
            return handle
        summary, _, description = (inspect.getdoc(self.view) or "").partition("\n\n")
        body = self.body and serializer_of(self.body)
        describe = extend_schema(
            operation_id=self.view.__name__,
            tags=[self.tag],
            summary=summary.removesuffix("."),
            description=description,
            parameters=[serializer_of(self.query)] if self.query else None,
            request={"multipart/form-data" if self.takes_files else "application/json": body}
            if body
            else None,
            responses={**self._success(), "4XX": serializer_of(Error)},
        )
        return describe(handle)

    def _success(self) -> dict[Any, Any]:
        if self.reply is Download:
            return {(200, "*/*"): OpenApiTypes.BINARY}
        if self.reply is JsonDownload:
            return {200: OpenApiTypes.OBJECT}
        if self.reply is YamlDownload:
            return {(200, "application/yaml"): OpenApiTypes.OBJECT}
        return {self.status: serializer_of(self.reply)} if self.reply else {204: None}


class QuickAccept(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        """The usual request takes anything, so nothing needs parsing."""
        if request.META.get("HTTP_ACCEPT", "*/*") == "*/*" and not request.META.get("QUERY_STRING"):
            return renderers[0], renderers[0].media_type
        return super().select_renderer(request, renderers, format_suffix)


class AnyAccept(DefaultContentNegotiation):
    """A file's type is in its address, and an error about it is JSON whatever was asked for."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Routes:
    """One file's routes. With a gate, they lie under a campaign's address."""

    def __init__(self, tag: str, gate: Gate | None = None) -> None:
        self.tag, self.gate = tag, gate
        self.operations: defaultdict[str, dict[str, Operation]] = defaultdict(dict)
        self.get, self.post, self.put, self.patch, self.delete = (
            partial(self._add, method) for method in ("get", "post", "put", "patch", "delete")
        )

    def _add(
        self,
        method: str,
        route: str,
        reply: type | None = None,
        *,
        gate: Gate | None = None,
        **more: Any,
    ) -> Callable[[View], View]:
        """The view returns anything with the `reply` shape's fields. Without one, it gives 204."""
        gate = gate or self.gate
        if reply and issubclass(reply, Page):
            more.setdefault("query", PageQuery)

        def add(view: View) -> View:
            address = f"campaigns/<slug:slug>/{route}" if gate else route
            self.operations[address][method] = Operation(view, self.tag, gate, reply, **more)
            return view

        return add

    def patterns(self, *, are_described: bool = False) -> list[URLPattern]:
        """Only the schema needs them described, which makes every shape's serializer."""
        return [path(route, _view(own, are_described)) for route, own in self.operations.items()]


def _view(operations: dict[str, Operation], is_described: bool) -> Callable[..., HttpResponseBase]:
    parts: dict[str, Any] = {
        method: one.handler(is_described) for method, one in operations.items()
    }
    takes_files = any(one.takes_files for one in operations.values())
    parts["parser_classes"] = [MultiPartParser if takes_files else JSONParser]
    parts["content_negotiation_class"] = QuickAccept
    if any(one.reply in (Download, JsonDownload, YamlDownload) for one in operations.values()):
        parts["content_negotiation_class"] = AnyAccept
    view: type[APIView] = type("Route", (APIView,), parts)
    return view.as_view()
