"""What a caller may ask of the generator. Free of torch, so that checking a request is instant."""

import re
from dataclasses import dataclass

STARTER = "starter"
BASE_MODEL = "FacebookAI/roberta-base"
PAPER_LENGTHS = "7-16"
MAX_LENGTH = 64
MAX_BEAM = 100
# The paper's beam is 20. Cost grows in step with the beam, which only a GPU can afford.
DEFAULT_BEAMS = {"cpu": 3, "cuda": 20}


class ModelError(Exception):
    """A model cannot be loaded or trained as asked. The message is written for the user."""


def parse_lengths(text: str) -> list[int]:
    """Read token counts such as `7-16`, `9` or `7,10-12`."""
    lengths: set[int] = set()
    for part in text.split(","):
        bounds = re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", part)
        if not bounds:
            raise ValueError(f"{text!r} is not a list of lengths such as 7-16 or 7,10,13")
        first, last = int(bounds[1]), int(bounds[2] or bounds[1])
        if not 1 <= first <= last <= MAX_LENGTH:
            raise ValueError(f"lengths must rise, from 1 to at most {MAX_LENGTH}, not {text!r}")
        lengths.update(range(first, last + 1))
    return sorted(lengths)


def format_lengths(lengths: list[int]) -> str:
    is_range = len(lengths) > 1 and lengths == list(range(lengths[0], lengths[-1] + 1))
    return f"{lengths[0]}-{lengths[-1]}" if is_range else ",".join(map(str, lengths))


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
    ),
}
