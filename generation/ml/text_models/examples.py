"""A text model's training examples, and their validation split. Free of torch."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from generation.ml.options import ModelError
from generation.ml.text_models.settings import DIRECTIONS

HELD_OUT_SHARE, MAX_HELD_OUT = 0.1, 500


class Example(NamedTuple):
    task: str
    source: str
    target: str
    is_validation: bool = False


@dataclass(frozen=True)
class Unit:
    """A chat or a pair. All of its examples go to the same side of a split."""

    original: str
    examples: list[Example]

    @property
    def key(self) -> str:
        return key_of(self.original)


def key_of(text: str) -> str:
    """Equal for copies of a text. It has no case and no spaces, since a copy may be tokenised."""
    return "".join(text.casefold().split())


def texts_of(units: Sequence[Unit]) -> list[str]:
    """Each unit's original, and a chat also as a summariser reads it, which may be in Hinglish."""
    read = [one.source for unit in units for one in unit.examples if one.task in DIRECTIONS]
    return [unit.original for unit in units] + read


def hold_out(units: Sequence[Unit], seed: int) -> list[Unit]:
    """A tenth of the different texts, whatever their order in the file."""
    by_words = sorted(units, key=lambda unit: unit.original.casefold().split())
    keys = list(dict.fromkeys(unit.key for unit in by_words))
    count = min(max(1, round(HELD_OUT_SHARE * len(keys))), MAX_HELD_OUT)
    chosen = set(random.Random(seed).sample(keys, count))
    return [unit for unit in units if unit.key in chosen]


def apart_from(units: Sequence[Unit], validation: Sequence[Unit]) -> list[Unit]:
    taken = {unit.key for unit in validation}
    if kept := [unit for unit in units if unit.key not in taken]:
        return kept
    raise ModelError(
        "nothing is left to train on beside the validation; it takes at least two different texts"
    )


def flatten(training: Sequence[Unit], validation: Sequence[Unit], task: str) -> list[Example]:
    """Only the main task is validated, since the best epoch is to be the best at that."""
    return [example for unit in training for example in unit.examples] + [
        example._replace(is_validation=True)
        for unit in validation
        for example in unit.examples
        if example.task == task
    ]
