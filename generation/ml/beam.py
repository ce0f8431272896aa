"""Position-aware beam search (the paper's Algorithm 1), for many sources and lengths at once.

At step j every hypothesis of length L has exactly L - j open positions. So all shapes are known
in advance, and the loop never waits for the device.

Shapes: S sources, K hypotheses, L summary tokens, O open positions, B beam size.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from generation.ml.checkpoints import Checkpoint
from generation.ml.forward import encode_sources, encode_summaries

# Bounds the logits held at once: with RoBERTa's vocabulary, 200 kB a position.
POSITIONS_PER_PROJECTION = {"cpu": 512, "cuda": 4096}


@dataclass(frozen=True)
class Beam:
    """The hypotheses of one length, best first."""

    tokens: Tensor  # [S, K, L], the mask token where open
    order: Tensor  # [S, K, L], the step from 1 that filled each position, 0 where open
    scores: Tensor  # [S, K], sums of log probabilities

    @property
    def length(self) -> int:
        return self.tokens.shape[-1]


@torch.inference_mode()
def search(
    checkpoint: Checkpoint, sources: Sequence[Sequence[int]], lengths: Sequence[int], size: int
) -> list[Beam]:
    """The finished beam of each length, in the order of `lengths`."""
    device = checkpoint.network.device
    encoded = encode_sources(checkpoint, sources)
    banned = checkpoint.vocabulary.unplaceable.to(device)
    multipliers = _hash_multipliers(max(lengths)).to(device)
    beams = {}
    for length in lengths:
        blank = torch.full((len(sources), 1, length), checkpoint.vocabulary.mask, device=device)
        scores = torch.zeros(len(sources), 1, device=device)
        beams[length] = Beam(blank, torch.zeros_like(blank), scores)

    for filled in range(max(lengths)):
        active = [beam for beam in beams.values() if beam.length > filled]
        hidden = encode_summaries(checkpoint, encoded, [beam.tokens for beam in active])
        # Open positions have order 0, so they sort first.
        opens = [b.order.argsort(dim=-1, stable=True)[..., : b.length - filled] for b in active]
        states = [h.take_along_dim(at[..., None], 2) for h, at in zip(hidden, opens, strict=True)]
        predictions = _best_tokens(checkpoint, states, banned, size)
        for beam, positions, (log_probs, words) in zip(active, opens, predictions, strict=True):
            children = _extend(beam, positions, log_probs, words, step=filled + 1)
            beams[beam.length] = _prune(children, size, multipliers)
    return [beams[length] for length in lengths]


def _best_tokens(
    checkpoint: Checkpoint, states: Sequence[Tensor], banned: Tensor, size: int
) -> list[tuple[Tensor, Tensor]]:
    """For each [S, K, O, H], the log probabilities and ids of the best tokens, [S, K, O, B]."""
    rows = torch.cat([group.flatten(0, 2) for group in states])
    log_probs, words = [], []
    for part in rows.split(POSITIONS_PER_PROJECTION[rows.device.type]):
        everything = checkpoint.network.lm_head(part).log_softmax(-1, dtype=torch.float32)
        best = everything.masked_fill_(banned, -torch.inf).topk(size)
        log_probs.append(best.values)
        words.append(best.indices)
    shapes = [group.shape[:3] for group in states]
    counts = [shape.numel() for shape in shapes]
    return [
        (values.unflatten(0, shape), ids.unflatten(0, shape))
        for values, ids, shape in zip(
            torch.cat(log_probs).split(counts), torch.cat(words).split(counts), shapes, strict=True
        )
    ]


def _extend(beam: Beam, positions: Tensor, log_probs: Tensor, words: Tensor, step: int) -> Beam:
    """Give each hypothesis its B best (position, token) moves: K hypotheses become K * B."""
    size = words.shape[-1]
    gains, moves = log_probs.flatten(2).topk(size)  # [S, K, B]
    word = words.flatten(2).gather(2, moves).flatten(1)[..., None]  # [S, K * B, 1]
    position = positions.gather(2, moves // size).flatten(1)[..., None]
    return Beam(
        tokens=beam.tokens.repeat_interleave(size, dim=1).scatter_(2, position, word),
        order=beam.order.repeat_interleave(size, dim=1).scatter_(2, position, step),
        scores=(beam.scores[..., None] + gains).flatten(1),
    )


def _prune(beam: Beam, size: int, multipliers: Tensor) -> Beam:
    """Keep the best distinct hypotheses, or the beam would fill with reorderings of one summary.

    There are always enough, because the children of any one hypothesis differ.
    """
    scores, ranking = beam.scores.sort(dim=1, descending=True, stable=True)
    hashes = (beam.tokens * multipliers[: beam.length]).sum(-1).gather(1, ranking)
    repeats_a_better_one = (hashes[:, :, None] == hashes[:, None, :]).tril(-1).any(-1)
    kept = repeats_a_better_one.byte().argsort(dim=1, stable=True)[:, :size]
    rows = ranking.gather(1, kept)[..., None]
    return Beam(
        beam.tokens.take_along_dim(rows, 1),
        beam.order.take_along_dim(rows, 1),
        scores.gather(1, kept),
    )


def _hash_multipliers(count: int) -> Tensor:
    """Fixed odd 63-bit numbers, so that summaries compare as one wrapping integer each."""
    return torch.randint(2**62, (count,), generator=torch.Generator().manual_seed(0)) * 2 + 1
