"""The generators and selectors that a lead may choose. None is a path of their choosing."""

from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings

from annotation import access
from annotation.models import FittedSelector, Member, Person
from generation.ml.options import SELECTOR_FILE, STARTER, ModelError
from generation.ml.selectors import files
from generation.ml.selectors.files import Selector


@dataclass(frozen=True)
class Generator:
    model: str
    lengths: list[int]
    beam: int | None
    fast: bool = False
    selector: Selector | None = None


@dataclass(frozen=True)
class Offer:
    label: str
    model: str  # as a worker loads it


def offered() -> dict[str, Offer]:
    """The starter and each model in the site's folder, by the name that a form sends."""
    configs = (settings.MODELS_FOLDER.glob(f"*/{n}.json") for n in ("config", "adapter_config"))
    folders = sorted({config.parent for found in configs for config in found})
    return {
        STARTER: Offer("Panch’s starter generator, for English", STARTER),
        **{f"folder:{f.name}": Offer(f"The model {f.name}", str(f.absolute())) for f in folders},
    }


def selectors_for(person: Person) -> dict[str, tuple[str, Selector]]:
    """The latest fit of each campaign that they lead, and those in the site's folder, labelled."""
    led = access.memberships(person).filter(role=Member.Role.LEAD).values("campaign")
    fits = FittedSelector.objects.filter(campaign__in=led).select_related("campaign").order_by("pk")
    found = {
        f"campaign:{fit.campaign_id}": (f"Also {fit.selector.name}", fit.selector) for fit in fits
    }
    for file in sorted(settings.MODELS_FOLDER.glob(f"*/{SELECTOR_FILE}")):
        with suppress(ModelError):
            found[f"folder:{file.parent.name}"] = (
                f"Also {file.parent.name}",
                files.read(file.parent),
            )
    return found
