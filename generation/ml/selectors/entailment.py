"""How far a source entails a summary, by a natural language inference model."""

from collections.abc import Sequence
from functools import partial
from heapq import nlargest
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from generation.ml import pretrained
from generation.ml.selectors import windows
from generation.ml.selectors.features import content_words

MAX_TOKENS = 512  # of a source and a summary together
SENTENCE_TOKENS = 124  # so that three of a source's and one of a summary's fit
# How many windows of each number of sentences a claim is checked against. The model learnt from
# short premises, and misses support in long ones.
WINDOWS_BY_SIZE = {1: 2, 2: 1, 3: 1}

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
    split = partial(windows.sentences, batcher.tokenizer, room=SENTENCE_TOKENS)
    sentences = split(source)
    stems = [set(content_words(one)) for one in sentences]

    def nearest(claim: str) -> list[Pair]:
        """Those that share most words with it, so the model's work does not grow with a source."""
        words, pairs = set(content_words(claim)), []
        shared = [own & words for own in stems]
        for size, count in WINDOWS_BY_SIZE.items():
            sizes = [len(set().union(*shared[at : at + size])) for at in range(len(sentences))]
            starts = nlargest(count, range(len(sizes)), key=sizes.__getitem__)
            pairs += [(" ".join(sentences[at : at + size]), claim) for at in starts]
        return pairs

    return [list(map(nearest, split(text))) for text in texts]


@torch.inference_mode()
def _by_pair(batcher: pretrained.Batcher, network: Any, pairs: list[Pair]) -> dict[Pair, float]:
    found: dict[Pair, float] = {}
    for places, inputs in batcher.batches(*zip(*pairs, strict=True)):
        chances = network(**inputs).logits.double().softmax(-1)
        odds = chances[:, network.config.label2id["entailment"]].logit(eps=1e-9).tolist()
        found |= {pairs[place]: own for place, own in zip(places, odds, strict=True)}
    return found
