"""A quality selector on disk: `selector.json`, with a ranker's weights or beside a classifier's."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from generation.ml.options import ARCHITECTURES, SELECTOR_FILE, ModelError
from generation.ml.selectors.features import NAMES


@dataclass(frozen=True)
class Selector:
    """A ranker if it has weights. Otherwise its name is the folder of a trained classifier."""

    name: str
    weights: dict[str, float] | None = None


def read(location: Path) -> Selector:
    """From the file or its folder."""
    file = location / SELECTOR_FILE if location.is_dir() else location
    found = settings(file)
    if "weights" in found:
        return Selector(location.name, found["weights"])
    return Selector(str(file.resolve().parent))


def settings(file: Path) -> dict[str, Any]:
    try:
        found = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ModelError(f"cannot read the selector {file}: {cause}") from error
    match found:
        case {"weights": dict(weights)} if weights and all(map(_is_weight, weights.items())):
            return dict(found)
        case {"base": str(), "architecture": str(name)} if name in ARCHITECTURES:
            return {"base": found["base"], "architecture": name}
    raise ModelError(f"{file} is not a selector; a ranker has weights for {', '.join(NAMES)}")


def text_of(weights: dict[str, float]) -> str:
    return json.dumps({"weights": weights}, indent=2) + "\n"


def _is_weight(entry: tuple[str, object]) -> bool:
    name, value = entry
    return name in NAMES and isinstance(value, int | float) and math.isfinite(value)
