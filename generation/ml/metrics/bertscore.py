"""BERTScore's F1 (Zhang et al., 2020): each token is matched to its nearest in the other text."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize
from tqdm import trange
from transformers import AutoModel

from generation.ml.metrics import networks
from generation.ml.metrics.catalog import Measured, Settings, bertscore_layer, signature_of
from generation.ml.options import ModelError

# So many summaries' vectors are held at once.
CHUNK = 64


@dataclass(frozen=True)
class Embedded:
    vectors: Tensor  # [tokens, width], each of length 1
    # [tokens]. The start and end tokens may be matched, but stay out of the means.
    counted: Tensor


def measure(
    summaries: Sequence[str], references: Sequence[Sequence[str]], settings: Settings
) -> Measured:
    layer, baseline = bertscore_layer(settings), settings.bertscore_baseline
    scorer = _load(settings.bertscore_model, layer)
    values = [0.0] * len(summaries)
    # Systems' summaries of one source come together, so that they share its references' vectors.
    written = sorted((at for at, s in enumerate(summaries) if s), key=lambda at: [*references[at]])
    for start in trange(0, len(written), CHUNK, desc="BERTScore", **networks.PROGRESS):
        places = written[start : start + CHUNK]
        texts = sorted({text for at in places for text in (summaries[at], *references[at])})
        embedded = _embed(scorer, layer, texts)
        for at in places:
            best = max(_f1(embedded[summaries[at]], embedded[text]) for text in references[at])
            values[at] = 100.0 * (best - baseline) / (1 - baseline)
    method = f"mean:f1|idf:no|layer:{layer}|baseline:{baseline or 'none'}"
    signature = signature_of("bertscore", references, method, scorer.signature)
    cut = frozenset(
        at
        for at in written
        if any(scorer.inputs.is_too_long(f" {text}") for text in (summaries[at], *references[at]))
    )
    return Measured(values, None, signature, cut)


def _load(name: str, layer: int) -> networks.Scorer:
    # Masked language models come without a pooler, which is not used here.
    scorer = networks.load(AutoModel, "BERTScore model", name, unused=("pooler.",))
    if layer > (layers := scorer.network.config.num_hidden_layers):
        raise ModelError(f"the BERTScore model {name!r} has {layers} layers, so no layer {layer}")
    return scorer


@torch.inference_mode()
def _embed(scorer: networks.Scorer, layer: int, texts: list[str]) -> dict[str, Embedded]:
    network = scorer.network
    encoder = network.get_encoder() if network.config.is_encoder_decoder else network
    embedded = {}
    # Without the space, RoBERTa would read a text's first word as the end of a longer one.
    spaced = [f" {text}" for text in texts]
    for places, inputs in scorer.inputs.batches(spaced, return_special_tokens_mask=True):
        counted = inputs.pop("special_tokens_mask") == 0
        states = encoder(**inputs, output_hidden_states=True).hidden_states[layer]
        for row, place in enumerate(places):
            real = inputs["attention_mask"][row] == 1
            embedded[texts[place]] = Embedded(normalize(states[row, real]), counted[row, real])
    return embedded


def _f1(summary: Embedded, reference: Embedded) -> float:
    # A tokenizer may drop all of a text, such as a lone zero-width space.
    if not (summary.counted.any() and reference.counted.any()):
        return 0.0
    cosines = summary.vectors @ reference.vectors.T  # [summary's tokens, reference's tokens]
    precision = cosines.amax(1)[summary.counted].mean()
    recall = cosines.amax(0)[reference.counted].mean()
    return min(1.0, float(2 * precision * recall / (precision + recall)))
