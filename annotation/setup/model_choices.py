"""The models that a lead may choose. They pick from a list, and can never name a path."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from annotation.accounts import access
from annotation.models import FittedSelector, Member, Person
from generation.ml.metrics import catalog
from generation.ml.options import SELECTOR_FILE, STARTER, ModelError
from generation.ml.selectors import files
from generation.ml.selectors.files import Selector

METRIC_LABELS = catalog.LABELS | {"rouge": "ROUGE"}
WRITING_HEADS = ("ForConditionalGeneration", "ForCausalLM", "LMHeadModel", "MTModel")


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
    """The starter and each generator in the site's folder, by the name that a form sends."""
    starter = Offer("Panch’s starter generator, for English", STARTER)
    return {STARTER: starter, **_in_folder(are_text_models=False)}


def text_models() -> dict[str, Offer]:
    """Models that write from left to right: those that the admin lists, and those in the folder."""
    names = filter(None, map(str.strip, settings.TEXT_MODELS))
    return {f"hub:{name}": Offer(name, name) for name in names} | _in_folder(are_text_models=True)


def _in_folder(*, are_text_models: bool) -> dict[str, Offer]:
    configs = (settings.MODELS_FOLDER.glob(f"*/{n}.json") for n in ("config", "adapter_config"))
    folders = sorted({config.parent for found in configs for config in found})
    return {
        f"folder:{folder.name}": Offer(f"The model {folder.name}", str(folder.absolute()))
        for folder in folders
        if _is_text_model(folder) == are_text_models
    }


def _is_text_model(folder: Path) -> bool:
    with suppress(OSError, ValueError, LookupError, TypeError):
        config = json.loads((folder / "config.json").read_bytes())
        return str(config["architectures"][0]).endswith(WRITING_HEADS)
    return False


def metrics() -> dict[str, str]:
    """Each with its label. BLEURT needs a model that the admin names."""
    names = [name for name in catalog.METRICS if name != "bleurt" or settings.BLEURT_MODEL]
    return {name: METRIC_LABELS[name] for name in names}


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
