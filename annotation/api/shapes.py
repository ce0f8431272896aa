"""What requests and replies hold, declared as annotated classes and made into serializers.

One declaration checks a request, writes a reply and describes both in the schema. A dataclass is
a shape too. A shape with a `form` or a `base` serializer has that one's fields as well.
"""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from datetime import datetime
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints
from uuid import UUID

from django import forms
from rest_framework import serializers

Field = serializers.Field[Any, Any, Any, Any]
PLAIN: dict[Any, type[Field]] = {
    int: serializers.IntegerField,
    float: serializers.FloatField,
    bool: serializers.BooleanField,
    datetime: serializers.DateTimeField,
    UUID: serializers.UUIDField,
    Any: serializers.JSONField,
}


@dataclass(frozen=True)
class Options:
    given: dict[str, Any]


def about(help_text: str = "", **options: Any) -> Any:
    """A field's description, and any other arguments of its serializer field."""
    return Options(options | {"help_text": help_text or None})


def at(source: str, help_text: str = "") -> Any:
    """A reply's field that is read from another attribute, or along a dotted path."""
    return about(help_text, source=source)


def optional(help_text: str = "", **options: Any) -> Any:
    return about(help_text, required=False, **options)


class Strict(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Refuse unknown fields, so that a misspelt one is not taken for one left out."""
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - self.fields.keys())):
            known = ", ".join(self.fields)
            message = f"There is no field {unknown[0]!r:.60}. The fields are: {known}."
            raise serializers.ValidationError({"non_field_errors": [message]})
        return super().to_internal_value(data)

    def to_representation(self, instance: Any) -> Any:
        """An optional field that a dictionary lacks is left out, even if it may be null."""
        shown = super().to_representation(instance)
        if not isinstance(instance, Mapping):
            return shown
        return {n: v for n, v in shown.items() if n in instance or self.fields[n].required}


@cache
def serializer_of(shape: type) -> type[serializers.Serializer[Any]]:
    if issubclass(shape, serializers.Serializer):
        return shape
    form_fields = getattr(getattr(shape, "form", None), "base_fields", {})
    fields: dict[str, Any] = {name: _of_form(field) for name, field in form_fields.items()}
    for name, hint in get_type_hints(shape).items():
        fields[name] = _field(hint, **_options(shape, name))
    described = {"__doc__": None if is_dataclass(shape) else inspect.cleandoc(shape.__doc__ or "")}
    base = getattr(shape, "base", Strict)
    return type(shape.__name__.removesuffix("Shape"), (base,), fields | described)


def _options(shape: type, name: str) -> dict[str, Any]:
    if is_dataclass(shape) or not hasattr(shape, name):
        return {}
    value = getattr(shape, name)
    return value.given if isinstance(value, Options) else {"default": value}


def _field(hint: Any, **options: Any) -> Field:
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        [kept] = (one for one in inner if one is not NoneType)
        return _field(kept, allow_null=True, **options)
    if origin is list:
        return serializers.ListField(child=_field(inner[0]), **options)
    if origin is dict:
        return serializers.DictField(child=_field(inner[1]), **options)
    if origin is Literal:
        return serializers.ChoiceField(inner, **options)
    if hint is str:
        return serializers.CharField(allow_blank=True, trim_whitespace=False, **options)
    if hint in PLAIN:
        return PLAIN[hint](**options)
    if issubclass(hint, Enum):
        return serializers.ChoiceField([one.value for one in hint], **options)
    if issubclass(hint, serializers.Field):
        field: Field = hint(**options)
        return field
    return serializer_of(hint)(**options)


def _of_form(field: Any) -> Field:
    """A form field's type and help text, for the schema. The form itself does the validation."""
    described = f"{field.label}. {field.help_text}" if field.label else field.help_text
    options: dict[str, Any] = {"required": False, "help_text": described.strip() or None}
    if isinstance(field, forms.BooleanField):
        return _field(bool, allow_null=isinstance(field, forms.NullBooleanField), **options)
    if isinstance(field, forms.ModelMultipleChoiceField):
        return _field(list[int], **options)
    # A decimal stays text, since a float would round it.
    if isinstance(field, forms.IntegerField) and not isinstance(field, forms.DecimalField):
        limits = {"min_value": field.min_value, "max_value": field.max_value}
        number = float if isinstance(field, forms.FloatField) else int
        return _field(number, allow_null=not field.required, **limits, **options)
    if choices := getattr(field, "choices", None):
        return serializers.ChoiceField([value for value, _ in choices], **options)
    return _field(str, max_length=getattr(field, "max_length", None), **options)
