"""Validate with one shared serializer, since making one copies all its fields."""

from functools import lru_cache
from typing import Any

from rest_framework.serializers import Serializer


def validated(form: type[Serializer[Any]], data: Any) -> dict[str, Any]:
    """Only for a serializer that needs no context and keeps nothing while it validates."""
    if data is None:  # `is_valid` has its own words for this
        form(data=data).is_valid(raise_exception=True)
    return dict(_shared(form).run_validation(data))


@lru_cache
def _shared(form: type[Serializer[Any]]) -> Serializer[Any]:
    return form()
