"""How long ago something was, short enough for a table."""

from datetime import datetime

from django import template
from django.utils import timezone

register = template.Library()


@register.filter
def since(moment: datetime) -> str:
    seconds = (timezone.now() - moment).total_seconds()
    if seconds < 90:
        return f"{max(seconds, 0):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.0f} h" if seconds < 48 * 3600 else f"{seconds / 86400:,.0f} days"
