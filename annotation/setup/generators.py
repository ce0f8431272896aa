"""The generators that a lead may choose in the browser. None is a path of their choosing."""

from dataclasses import dataclass

from django.conf import settings

from generation.ml.options import STARTER


@dataclass(frozen=True)
class Generator:
    model: str
    lengths: list[int]
    beam: int | None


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
