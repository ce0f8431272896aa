"""The models that a lead may choose. They pick from a list, and can never name a path."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.accounts import access
from annotation.models import FittedSelector, Member, Person
from corpora.codemix.languages import Language
from generation.endpoints import PREFIX
from generation.endpoints.privacy import public_name
from generation.languages import for_model
from generation.ml.metrics import catalog
from generation.ml.options import SELECTOR_FILE, STARTER, ModelError
from generation.ml.selectors import files
from generation.ml.selectors.files import Selector
from generation.ml.text_models.settings import translates_into
from generation.models import Endpoint

METRIC_LABELS = catalog.LABELS | {"rouge": "ROUGE"}
WRITING_HEADS = ("ForConditionalGeneration", "ForCausalLM", "LMHeadModel", "MTModel")


@dataclass(frozen=True)
class Generator:
    model: str
    lengths: list[int]
    beam: int | None
    fast: bool | None = None
    selector: Selector | None = None
    search: str | None = None


@dataclass(frozen=True)
class Offer:
    label: str
    model: str  # as a worker loads it
    name: str = ""  # what a lead called it, if they trained it


def offered(person: Person | None) -> dict[str, Offer]:
    """The generators, by the name that a form sends: the starter, the site's and their own."""
    starter = Offer("Panch’s starter generator, for English", STARTER)
    return {STARTER: starter, **_in_folder(are_text_models=False), **_own(person, "generator")}


def summarisers(person: Person | None) -> dict[str, Offer]:
    return _text_models() | _own(person, "summarizer")


def translators(person: Person | None, language: Language | None = None) -> dict[str, Offer]:
    """Into that language, or into any."""
    every = _text_models() | _own(person, "translator")
    mixed = language and for_model(language)
    return {
        name: one for name, one in every.items() if not mixed or translates_into(one.model, mixed)
    }


def endpoints() -> dict[str, Offer]:
    """Each label says where the texts would go."""
    return {
        (model := f"{PREFIX}{one.name}"): Offer(
            f"The endpoint {one.name} ({public_name(one.model)} at {one.host})", model, one.name
        )
        for one in Endpoint.objects.order_by("name")
    }


def text_bases() -> dict[str, Offer]:
    """What a summariser or a translator may be trained from."""
    return _on_hub(settings.TEXT_BASES) | _text_models()


def encoder_bases() -> dict[str, Offer]:
    """The same for a generator or a selector. Each is an adapter, so it needs a whole model."""
    folders = _in_folder(are_text_models=False).items()
    whole = {name: offer for name, offer in folders if _config(Path(offer.model))}
    return _on_hub(settings.ENCODER_BASES) | whole


def may_be_bart(model: str) -> bool:
    """A model on the Hub is judged by its name here, and for certain by the worker."""
    if Path(model).is_absolute():
        return _config(Path(model)).get("model_type") == "bart"
    return not re.search(r"t5|gpt|pegasus|mbart", model.rpartition("/")[2], re.IGNORECASE)


def _text_models() -> dict[str, Offer]:
    """Models that write from left to right: those that the admin lists, and those in the folder."""
    return _on_hub(settings.TEXT_MODELS) | _in_folder(are_text_models=True)


def _on_hub(names: list[str]) -> dict[str, Offer]:
    return {f"hub:{name}": Offer(name, name) for name in filter(None, map(str.strip, names))}


def _own(person: Person | None, kind: str) -> dict[str, Offer]:
    found = access.trained_models(person).filter(training__kind=kind) if person else []
    return {
        f"trained:{one.pk}": Offer(
            f"{one.name}, trained on {one.campaign.name}", str(one.folder), one.name
        )
        for one in found
        if one.is_ready
    }


def _in_folder(*, are_text_models: bool) -> dict[str, Offer]:
    configs = (settings.MODELS_FOLDER.glob(f"*/{n}.json") for n in ("config", "adapter_config"))
    folders = sorted({config.parent for found in configs for config in found})
    return {
        f"folder:{folder.name}": Offer(f"The model {folder.name}", str(folder.absolute()))
        for folder in folders
        if _is_text_model(folder) == are_text_models and not (folder / SELECTOR_FILE).exists()
    }


def _is_text_model(folder: Path) -> bool:
    with suppress(LookupError, TypeError):
        return str(_config(folder)["architectures"][0]).endswith(WRITING_HEADS)
    return False


def _config(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / "config.json").read_bytes()))
    return {}


def metrics() -> dict[str, str]:
    """Each with its label. BLEURT needs a model that the admin names."""
    names = [name for name in catalog.METRICS if name != "bleurt" or settings.BLEURT_MODEL]
    return {name: METRIC_LABELS[name] for name in names}


def selectors_for(person: Person) -> dict[str, tuple[str, Selector]]:
    """The latest fit of each campaign that they lead, the site's and their own, labelled."""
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
    for name, offer in _own(person, "selector").items():
        found[name] = (f"Also {offer.label}", Selector(offer.model))
    return found
