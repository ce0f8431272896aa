"""The OpenAPI schema, and the page that browses it. Neither holds any data, so both are open."""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.http import JsonResponse
from django.urls import path
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView


class PageScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "annotation.authentication.PageAuthentication"


@cache
def generated() -> dict[str, Any]:
    generator: Any = SchemaGenerator
    return dict(generator().get_schema(public=True))


class Schema(APIView):
    authentication_classes = permission_classes = ()

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(generated())


class Docs(SpectacularSwaggerSplitView):
    url_name = "api-schema"
    template_name = "api_docs.html"  # the library's has an inline style, which the policy blocks

    def handle_exception(self, exc: Exception) -> Any:
        error = super().handle_exception(exc)
        return JsonResponse(error.data, status=error.status_code)


# Swagger UI's stylesheet holds its icons.
with_icons = csp_update({"img-src": ["'self'", "data:"]})
urlpatterns = [
    path("schema/", Schema.as_view(), name="api-schema"),
    path("docs/", with_icons(Docs.as_view()), name="api-docs"),
]
