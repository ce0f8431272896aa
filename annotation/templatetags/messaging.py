"""Flags beside their items, and notices on the pages of leads and reviewers."""

from typing import Any

from django import template
from django.utils.html import format_html

from annotation.accounts import access
from annotation.messaging import flags, inbox
from annotation.models import Member, Task
from annotation.monitoring.attention.lines import counted

register = template.Library()
register.filter("flags_on", flags.on)


@register.simple_tag(takes_context=True)
def flag_tag(context: Any, item: Task | int, by: str = "task") -> str:
    """For a row of a list: a task or its id, or else the id of what `by` names.

    The campaign's flags are counted once for the whole page.
    """
    counts = context.render_context.dicts[0].setdefault(flag_tag, {})
    if by not in counts:
        counts[by] = flags.counts(context["campaign"], by)
    if not (own := counts[by].get(getattr(item, "pk", item))):
        return ""
    if not own.open:
        resolved = counted(own.total, "resolved flag", "resolved flags")
        return format_html('<span class="tag quiet">{}</span>', resolved)
    return format_html('<span class="tag">{}</span>', counted(own.open, "open flag", "open flags"))


@register.simple_tag(takes_context=True)
def unread_notices(context: Any) -> list[inbox.Message]:
    campaign, person = context["campaign"], context["user"]
    if not campaign.inbox_version:
        return []
    member = access.memberships(person).filter(campaign=campaign).first()
    return inbox.unread_notices(member) if member else []


@register.filter
def is_reachable(member: Member) -> bool:
    """Whether they can still sign in and read an answer."""
    return member.status == Member.Status.ACTIVE and member.person.is_active
