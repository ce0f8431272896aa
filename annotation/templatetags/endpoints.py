from typing import Any

from django import template

from generation.endpoints import uses
from generation.models import EndpointUse

IDS_SHOWN = 200

register = template.Library()


@register.inclusion_tag("endpoints/use.html")
def endpoint_use(use: EndpointUse | None) -> dict[str, Any]:
    """A use's model, prompt, settings, usage and faults. Nothing for None."""
    if not use:
        return {}
    faults = [
        (cause, len(ids), ids[:IDS_SHOWN], len(ids[IDS_SHOWN:]))
        for cause, ids in uses.faults(use).items()
    ]
    return {"use": use, "record": uses.record(use), "faults": faults}
