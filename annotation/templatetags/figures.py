"""Numbers as the pages show them."""

from django import template

from generation.ml.options import format_lengths
from generation.progress import duration

register = template.Library()
register.filter("lengths", format_lengths)
register.filter("duration", duration)
