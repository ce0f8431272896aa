"""How far a source entails a summary, by a natural language inference model."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from generation.ml import pretrained
from generation.ml.selectors import windows
from generation.ml.selectors.features import content_words

MAX_TOKENS = 512  # of a source and a summary together
WINDOW_TOKENS, CLAIM_TOKENS = 380, 128  # the rest is for the separators
# So that the model's work depends on the summaries' length, and not on the source's.
WINDOWS_PER_CLAIM = 4

Pair = tuple[str, str]


def log_odds(model: str, sets: Sequence[tuple[str, Sequence[str]]]) -> list[list[float]]:
    """For each candidate of each (source, candidates).

    If a set does not fit the model, each sentence takes its best window of the source, and a
    candidate takes its weakest sentence. So a summary may draw on any parts of the source.
    """
    tokenizer, network = pretrained.shared(
        AutoModelForSequenceClassification, "entailment model", model
    )
    batcher = pretrained.Batcher(tokenizer, MAX_TOKENS)
    checks = [_checks(batcher, source, texts) for source, texts in sets]
    pairs = (pair for own in checks for claims in own for claim in claims for pair in claim)
    odds = _by_pair(batcher, network, list(dict.fromkeys(pairs)))
    return [
        [min(max(odds[pair] for pair in claim) for claim in claims) for claims in own]
        for own in checks
    ]


def _checks(
    batcher: pretrained.Batcher, source: str, texts: Sequence[str]
) -> list[list[list[Pair]]]:
    """For each text, for each of its claims, the pairs of a part of the source and that claim."""
    if not any(batcher.is_too_long(source, text) for text in texts):
        return [[[(source, text)]] for text in texts]
    tokenizer = batcher.tokenizer
    parts = {one: set(content_words(one)) for one in windows.of(tokenizer, source, WINDOW_TOKENS)}

    def nearest(claim: str) -> list[Pair]:
        words = set(content_words(claim))
        ranked = sorted(parts, key=lambda part: -len(parts[part] & words))
        return [(part, claim) for part in ranked[:WINDOWS_PER_CLAIM]]

    return [
        [
            nearest(claim)
            for sentence in windows.sentences(text)
            for claim in windows.of(tokenizer, sentence, CLAIM_TOKENS, overlap=0)
        ]
        for text in texts
    ]


@torch.inference_mode()
def _by_pair(batcher: pretrained.Batcher, network: Any, pairs: list[Pair]) -> dict[Pair, float]:
    found: dict[Pair, float] = {}
    for places, inputs in batcher.batches(*zip(*pairs, strict=True)):
        chances = network(**inputs).logits.double().softmax(-1)
        odds = chances[:, network.config.label2id["entailment"]].logit(eps=1e-9).tolist()
        found |= {pairs[place]: own for place, own in zip(places, odds, strict=True)}
    return found
