"""The generator's settings. Free of torch, so that checking a request is instant."""

import re
from argparse import ArgumentTypeError
from dataclasses import dataclass
from pathlib import Path

STARTER = "starter"
# The starter of Panch 0.1.0. Runs that it began go on with it, and today's was trained from it.
FIRST_STARTER, FIRST_STARTER_REVISION = "first-starter", "08c6a0c4a8c6"
SHIPPED_FOLDERS = {STARTER: "starter", FIRST_STARTER: "first_starter"}
BASE_MODEL = "FacebookAI/roberta-base"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-small"
SUMMARISER = "google/flan-t5-base"
SELECTOR_FILE = "selector.json"
PAPER_LENGTHS = "7-16"
MAX_LENGTH = 64
MAX_BEAM = 100
# The paper's beam is 20. Cost grows in step with the beam, which only a GPU can afford.
DEFAULT_BEAMS = {"cpu": 3, "cuda": 20}
GUARDED, PAPER = SEARCHES = ("guarded", "paper")
INT8 = "int8"


class ModelError(Exception):
    """A model cannot be loaded or trained as asked. The message is written for the user."""


def with_defaults(model: str, search: str | None, fast: bool | None) -> tuple[str, bool]:
    """The search and the mode. Only the starter was measured with guards and in the fast mode."""
    search = search or (GUARDED if model == STARTER else PAPER)
    return search, (model, search) == (STARTER, GUARDED) if fast is None else fast


def parse_lengths(text: str, highest: int = MAX_LENGTH) -> list[int]:
    """Read counts such as `7-16`, `9` or `7,10-12`."""
    lengths: set[int] = set()
    for part in text.split(","):
        bounds = re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", part)
        if not bounds:
            raise ValueError(f"{text!r} is not a list of lengths such as 7-16 or 7,10,13")
        first, last = int(bounds[1]), int(bounds[2] or bounds[1])
        if not 1 <= first <= last <= highest:
            raise ValueError(f"lengths must rise, from 1 to at most {highest}, not {text!r}")
        lengths.update(range(first, last + 1))
    return sorted(lengths)


def model_argument(name: str) -> str:
    """A command's model. A folder becomes an absolute path, since workers run elsewhere."""
    folder = Path(name).expanduser()
    if name not in SHIPPED_FOLDERS and folder.is_dir():
        return str(folder.resolve())
    if not name.strip() or name.startswith((".", "/", "~")):
        raise ArgumentTypeError(f"there is no folder {name!r}")
    return name


def format_lengths(lengths: list[int]) -> str:
    is_range = len(lengths) > 1 and lengths == list(range(lengths[0], lengths[-1] + 1))
    return f"{lengths[0]}-{lengths[-1]}" if is_range else ",".join(map(str, lengths))


@dataclass(frozen=True)
class Penalties:
    """Subtracted from a token's log probability in decoding. The paper uses none."""

    # For a word that the summary already holds.
    repeated_word: float = 0.0
    # For a token that the source lacks.
    new_token: float = 0.0


@dataclass(frozen=True)
class Shortcuts:
    """The fast mode's thresholds, as differences of log probabilities."""

    # A token that the model was sure of tells it little. So a hypothesis keeps the predictions
    # that it inherited, with no new pass, until its score has fallen by more than this.
    surprise: float
    # A hypothesis that is this far behind the best is dropped.
    margin: float


FAST = Shortcuts(surprise=0.7, margin=2.0)


@dataclass(frozen=True)
class Recipe:
    """How to train. Each masking pair is a share of tokens: (at the first step, at the last)."""

    lora_rank: int | None
    learning_rate: float
    batch_size: int
    epochs: float
    warmup_share: float
    source_masking: tuple[float, float]
    # None draws a rate for each example, because decoding meets every rate.
    summary_masking: tuple[float, float] | None
    # BERT's 80/10/10 rule: a tenth of the chosen tokens become random ones and a tenth stay.
    noisy_masks: bool
    # Differently masked copies of the summary that share one pass over the source.
    views: int
    max_summary_tokens: int
    # A short run does not overfit, and on a CPU drawing the masks is slow.
    dropout: bool
    # The trained model's `Penalties`: (repeated_word, new_token).
    penalties: tuple[float, float]
    # Pairs that share fewer words teach the model to invent.
    min_shared_words: int = 3


RECIPES = {
    "quick": Recipe(
        lora_rank=16,
        learning_rate=7e-4,
        batch_size=16,
        epochs=2,
        warmup_share=0.08,
        source_masking=(0.0, 0.0),
        summary_masking=None,
        noisy_masks=False,
        views=2,
        max_summary_tokens=16,
        dropout=False,
        penalties=(4.0, 1.0),
    ),
    "paper": Recipe(
        lora_rank=None,
        learning_rate=1e-4,
        batch_size=128,
        epochs=20,
        warmup_share=0.02,  # 10,000 of the paper's 480,000 steps
        source_masking=(0.1, 0.0),
        summary_masking=(0.9, 0.6),
        noisy_masks=True,
        views=1,
        max_summary_tokens=MAX_LENGTH,
        dropout=True,
        penalties=(0.0, 0.0),
    ),
}


ARCHITECTURES = ("paper", "joined")


@dataclass(frozen=True)
class SelectorRecipe:
    """How to train the paper's selector. A batch counts pairs: a summary and its corruption."""

    architecture: str = "paper"
    lora_rank: int = 16
    learning_rate: float = 5e-4
    batch_size: int = 16
    epochs: float = 2
    warmup_share: float = 0.08
