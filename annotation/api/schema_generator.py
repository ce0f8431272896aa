"""Generate the OpenAPI schema. The settings name this generator, for `panch spectacular` too."""

from typing import Any

from django.urls import include, path
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.generators import SchemaGenerator

from annotation.api.urls import ROUTES


class PageScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "annotation.authentication.PageAuthentication"


class Generator(SchemaGenerator):
    """The routes that Django serves lack their descriptions, so this makes a second set."""

    def __init__(self, **options: Any) -> None:
        described = [one for routes in ROUTES for one in routes.patterns(are_described=True)]
        options["patterns"] = [path("api/v1/", include(described))]
        super().__init__(**options)  # type: ignore[no-untyped-call]
