"""The OpenAPI schema, and the page that browses it. Neither holds any data, so both are open.

`urls.py` imports this at its first use, since drf-spectacular's generator takes several MB.
"""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.http import JsonResponse
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.api.schema_generator import Generator


@cache
def generated() -> dict[str, Any]:
    generator: Any = Generator()
    return dict(generator.get_schema(public=True))


class Schema(APIView):
    authentication_classes = permission_classes = ()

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
schema, docs = Schema.as_view(), with_icons(Docs.as_view())
