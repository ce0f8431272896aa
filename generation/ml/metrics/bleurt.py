"""BLEURT (Sellam et al., 2020), through a PyTorch checkpoint that rates a pair of texts."""

from collections.abc import Sequence

import torch
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification

from generation.ml.metrics import networks
from generation.ml.metrics.catalog import Measured, Settings, signature_of
from generation.ml.options import ModelError


def measure(
    summaries: Sequence[str], references: Sequence[Sequence[str]], settings: Settings
) -> Measured:
    scorer = _load(settings.bleurt_model)
    rows = list(zip(summaries, references, strict=True))
    pairs = sorted({(text, summary) for summary, own in rows if summary for text in own})
    rated = _rate(scorer, pairs) if pairs else {}
    values = [
        100.0 * max(rated[text, summary] for text in own) if summary else 0.0
        for summary, own in rows
    ]
    cut = frozenset(
        at
        for at, (summary, own) in enumerate(rows)
        if summary and any(scorer.inputs.is_too_long(text, summary) for text in own)
    )
    return Measured(values, None, signature_of("bleurt", references, scorer.signature), cut)


def _load(name: str) -> networks.Scorer:
    scorer = networks.load(AutoModelForSequenceClassification, "BLEURT model", name)
    if (outputs := scorer.network.config.num_labels) != 1:
        raise ModelError(f"{name!r} is not a BLEURT checkpoint: it has {outputs} outputs, not one")
    return scorer


@torch.inference_mode()
def _rate(scorer: networks.Scorer, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """By (reference, summary), the order in which BLEURT was trained to read them."""
    rated: dict[tuple[str, str], float] = {}
    batches = list(scorer.inputs.batches(*zip(*pairs, strict=True)))
    for places, inputs in tqdm(batches, desc="BLEURT", **networks.PROGRESS):
        ratings = scorer.network(**inputs).logits[:, 0].tolist()
        rated |= {pairs[place]: own for place, own in zip(places, ratings, strict=True)}
    return rated
