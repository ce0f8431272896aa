"""A task on which to preview questions. The sample for a campaign with none is model-written."""

from typing import Any

from annotation import kinds
from annotation.models import Campaign
from corpora.materials import Material

TURNS = (
    ("Tenant", "The kitchen tap is leaking again."),
    ("Owner", "Sorry! A plumber can come on Friday at 10."),
    ("Tenant", "Fine, I will work from home."),
)
SOURCES: dict[Material, dict[str, object]] = {
    Material.CHAT: {"turns": [{"speaker": speaker, "text": text} for speaker, text in TURNS]},
    Material.ARTICLE: {
        "source": "A kitchen tap in a rented flat has begun to leak for the second time this "
        "year. The tenant reported it on Monday.\n\nThe owner has booked a plumber for Friday at "
        "10, and the tenant will work from home that day."
    },
    Material.SENTENCE: {
        "source": "The tenant’s kitchen tap is leaking again, so a plumber will come on Friday."
    },
}
SUMMARIES = (
    "The tenant’s tap is leaking. A plumber will come on Friday.",
    "The owner’s tap is leaking, and a plumber will replace the sink on Sunday.",
)


def of(campaign: Campaign) -> dict[str, Any]:
    """The campaign's first task, as its kind would send it to the annotator's page."""
    if not (task := campaign.study_tasks.order_by("pk").first()):
        candidates = [{"id": id, "text": text} for id, text in enumerate(SUMMARIES, start=1)]
        return {**SOURCES[campaign.material], "candidates": candidates}
    shown: dict[str, Any] = kinds.of(campaign).preview(task, [])
    # In one order, or the summaries would change places whenever the preview is redrawn.
    return shown | {"candidates": sorted(shown["candidates"], key=lambda one: one["id"])}
