"""How far a source entails a summary, by a natural language inference model."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification

from generation.ml import pretrained

MAX_TOKENS = 512  # of a source and a summary together


@torch.inference_mode()
def log_odds(model: str, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """By (source, summary)."""
    tokenizer, network = pretrained.shared(
        AutoModelForSequenceClassification, "entailment model", model
    )
    batcher, distinct = pretrained.Batcher(tokenizer, MAX_TOKENS), list(dict.fromkeys(pairs))
    found: dict[tuple[str, str], float] = {}
    for places, inputs in batcher.batches(*zip(*distinct, strict=True)):
        chances = network(**inputs).logits.double().softmax(-1)
        odds = chances[:, network.config.label2id["entailment"]].logit(eps=1e-9).tolist()
        found |= {distinct[place]: own for place, own in zip(places, odds, strict=True)}
    return found


def reads_in_part(model: str, source: str, texts: Sequence[str]) -> bool:
    return any(pretrained.is_too_long(model, source, text, max_length=MAX_TOKENS) for text in texts)
