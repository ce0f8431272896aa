"""The paper's Algorithm 1, line by line: one whole forward pass for each hypothesis and step.

It shares no code with Panch's decoder, and runs transformers' own RoBERTa. The tests hold the
decoder to its results, and generation.py to its time.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from generation.ml.generator.checkpoints import Checkpoint

Tokens = tuple[int, ...]


@torch.inference_mode()
def position_aware_beam(
    checkpoint: Checkpoint, source: Sequence[int], length: int, size: int
) -> tuple[float, Tokens, Tokens]:
    """The best (score, tokens, order)."""
    vocabulary, penalties = checkpoint.vocabulary, checkpoint.penalties
    device = checkpoint.network.device
    is_word = vocabulary.is_word.tolist()
    costs = torch.full((vocabulary.size,), float(penalties.new_token), device=device)
    costs[list(source)] = 0
    costs[vocabulary.unplaceable] = torch.inf
    hypotheses = [(0.0, (vocabulary.mask,) * length, (0,) * length)]
    for step in range(1, length + 1):
        candidates: dict[Tokens, tuple[float, Tokens, Tokens]] = {}
        for score, summary, order in hypotheses:
            gains = generate(checkpoint, source, summary) - costs
            gains[:, [token for token in set(summary) if is_word[token]]] -= penalties.repeated_word
            gains[[position for position in range(length) if order[position]]] = -torch.inf
            best = gains.flatten().topk(size)
            for gain, index in zip(best.values.tolist(), best.indices.tolist(), strict=True):
                position, word = divmod(index, vocabulary.size)
                extended = replace(summary, position, word)
                # The same summary reached in two orders is one hypothesis, with the better score.
                if extended not in candidates or score + gain > candidates[extended][0]:
                    candidates[extended] = (score + gain, extended, replace(order, position, step))
        hypotheses = sorted(candidates.values(), key=lambda candidate: -candidate[0])[:size]
    return hypotheses[0]


def generate(checkpoint: Checkpoint, source: Sequence[int], summary: Sequence[int]) -> Tensor:
    """Log probabilities, [summary tokens, vocabulary]."""
    device = checkpoint.network.device
    ids = torch.tensor([[*source, *summary, checkpoint.vocabulary.end]], device=device)
    sees = torch.ones(ids.shape[1], ids.shape[1], dtype=torch.bool, device=device)
    sees[: len(source), len(source) :] = False
    logits: Tensor = checkpoint.network(input_ids=ids, attention_mask=sees[None, None]).logits
    return logits[0, len(source) : -1].log_softmax(-1, dtype=torch.float32)


def replace(values: Tokens, position: int, value: int) -> Tokens:
    return (*values[:position], value, *values[position + 1 :])
