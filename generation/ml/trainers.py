"""Start any kind of training from plain settings, as a command or a job has them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from generation.ml import training
from generation.ml.curves import Curve, Watcher
from generation.ml.options import Recipe, SelectorRecipe
from generation.ml.selectors import training as selector_training


def train(
    kind: str,
    pairs: Sequence[tuple[str, str]],
    out: Path,
    settings: dict[str, Any],
    watcher: Watcher,
) -> Curve:
    """`settings` has `recipe`, `base`, `seed` and `steps`."""
    rest = {name: settings[name] for name in ("base", "seed", "steps")}
    rest["watcher"] = watcher
    if kind == "selector":
        return selector_training.train(
            pairs, out, recipe=SelectorRecipe(**settings["recipe"]), **rest
        )
    return training.train(pairs, out, recipe=Recipe(**settings["recipe"]), **rest)
