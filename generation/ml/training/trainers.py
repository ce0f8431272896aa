"""Start any kind of training from plain settings, as a command or a job has them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from generation.ml.generator import training
from generation.ml.options import Recipe, SelectorRecipe
from generation.ml.selectors import training as selector_training
from generation.ml.text_models import tuning
from generation.ml.text_models.examples import Example
from generation.ml.text_models.settings import TEXT_MODEL_KINDS, Decoding, Tuning
from generation.ml.training.curves import Curve, Watcher


def train(
    kind: str,
    rows: Sequence[Sequence[Any]],
    out: Path,
    settings: dict[str, Any],
    watcher: Watcher,
) -> Curve:
    """Each row is a source and its summary, or for a text model the fields of an Example."""
    if kind in TEXT_MODEL_KINDS:
        return tuning.train(
            [Example(*row) for row in rows],
            out,
            base=settings["base"],
            task=settings["task"],
            decoding=Decoding(**settings["decoding"]),
            tuning=Tuning(**settings["recipe"]),
            watcher=watcher,
        )
    pairs = [(source, summary) for source, summary in rows]
    rest = {name: settings[name] for name in ("base", "seed", "steps")}
    rest["watcher"] = watcher
    if kind == "selector":
        return selector_training.train(
            pairs, out, recipe=SelectorRecipe(**settings["recipe"]), **rest
        )
    return training.train(pairs, out, recipe=Recipe(**settings["recipe"]), **rest)
