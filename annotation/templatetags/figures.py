"""Numbers as the pages show them. One that is undefined is a dash."""

from django import template

from generation.ml.options import format_lengths
from generation.runs import duration

register = template.Library()
register.filter("lengths", format_lengths)
register.filter("duration", duration)


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


@register.filter
def coefficient(value: float | None) -> str:
    return "–" if value is None else f"{value:z.3f}".replace("-", "−")
