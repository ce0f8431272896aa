"""The paper's Algorithm 1, line by line: one whole forward pass for each hypothesis and step.

It shares no code with the fast decoder. It runs transformers' own RoBERTa.
"""

import torch


@torch.inference_mode()
def position_aware_beam(checkpoint, source, length, size):
    """Returns the best (score, tokens, order)."""
    vocabulary = checkpoint.vocabulary
    allowed = (~vocabulary.unplaceable).repeat(length, 1)
    hypotheses = [(0.0, (vocabulary.mask,) * length, (0,) * length, allowed)]
    for step in range(1, length + 1):
        candidates = {}
        for score, summary, order, available in hypotheses:
            log_probs = generate(checkpoint, source, summary).masked_fill(~available, -torch.inf)
            best = log_probs.flatten().topk(size)
            for gain, index in zip(best.values.tolist(), best.indices.tolist(), strict=True):
                position, word = divmod(index, vocabulary.size)
                extended = replace(summary, position, word)
                taken = available.clone()
                taken[position] = False
                # The same summary reached in two orders is one hypothesis, with the better score.
                if extended not in candidates or score + gain > candidates[extended][0]:
                    steps = replace(order, position, step)
                    candidates[extended] = (score + gain, extended, steps, taken)
        hypotheses = sorted(candidates.values(), key=lambda candidate: -candidate[0])[:size]
    return hypotheses[0][:3]


def generate(checkpoint, source, summary):
    ids = torch.tensor([[*source, *summary, checkpoint.vocabulary.end]])
    sees = torch.ones(ids.shape[1], ids.shape[1], dtype=torch.bool)
    sees[: len(source), len(source) :] = False
    logits = checkpoint.network(input_ids=ids, attention_mask=sees[None, None]).logits
    return logits[0, len(source) : -1].log_softmax(-1)


def replace(values, position, value):
    return (*values[:position], value, *values[position + 1 :])
