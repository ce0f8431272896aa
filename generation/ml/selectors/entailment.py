"""How far a source entails a summary, by a natural language inference model."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForSequenceClassification

from generation.ml import pretrained

MAX_TOKENS = 512  # of a source and a summary together


class Entailment:
    def __init__(self, model: str) -> None:
        self.tokenizer, self.network = pretrained.load(
            AutoModelForSequenceClassification, "entailment model", model
        )

    @torch.inference_mode()
    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
        """By (source, summary)."""
        distinct = list(dict.fromkeys(pairs))
        found: dict[tuple[str, str], float] = {}
        sources, summaries = map(list, zip(*distinct, strict=True))
        for places, inputs in pretrained.padded_batches(
            self.tokenizer, self.network.device, sources, summaries, max_length=MAX_TOKENS
        ):
            chances = self.network(**inputs).logits.double().softmax(-1)
            odds = chances[:, self.network.config.label2id["entailment"]].logit(eps=1e-9).tolist()
            found |= {distinct[place]: own for place, own in zip(places, odds, strict=True)}
        return found


def reads_in_part(model: str, source: str, texts: Sequence[str]) -> bool:
    return any(pretrained.is_too_long(model, source, text, max_length=MAX_TOKENS) for text in texts)
