"""Position-aware beam search (the paper's Algorithm 1), for many sources and lengths at once.

At step j every hypothesis of length L has exactly L - j open positions. So all shapes are known
in advance, and the exact search never waits for the device.

Shapes: S sources, K hypotheses, L summary tokens, B beam size, R rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import pad

from generation.ml.generator.forward import EncodedSources, Network, rows
from generation.ml.options import Penalties, Shortcuts

# Bounds the logits held at once: with RoBERTa's vocabulary, 200 kB a position. On a CPU they stay
# under 32 MB, past which the C library asks the kernel for fresh pages each time.
POSITIONS_PER_PROJECTION, POSITIONS_PER_PROJECTION_ON_CPU = 4096, 150


@dataclass(frozen=True)
class Beam:
    """The hypotheses of one length, best first."""

    tokens: Tensor  # [S, K, L], the mask token where open
    order: Tensor  # [S, K, L], the step from 1 that filled each position, 0 where open
    scores: Tensor  # [S, K], sums of log probabilities
    # The latest predictions: each position's best tokens, and what they add to the score.
    words: Tensor  # [S, K, L, B]
    gains: Tensor  # [S, K, L, B], -inf where filled
    surprise: Tensor  # [S, K], how far the score has fallen since those were made

    @property
    def length(self) -> int:
        return self.tokens.shape[-1]


@dataclass(frozen=True)
class Search:
    network: Network
    size: int
    penalties: Penalties
    shortcuts: Shortcuts | None = None  # None is Algorithm 1 exactly

    @torch.inference_mode()
    def __call__(self, sources: Sequence[Sequence[int]], lengths: Sequence[int]) -> list[Beam]:
        """The finished beam of each length, in the order of `lengths`."""
        encoded = self.network.encode_sources(sources)
        multipliers = _hash_multipliers(max(lengths)).to(self.network.device)
        beams = {length: self._blank(len(sources), length) for length in lengths}
        for step in range(1, max(lengths) + 1):
            active = [beam for beam in beams.values() if beam.length >= step]
            for beam in self._predicted(encoded, active, filled=step - 1):
                beams[beam.length] = self._advanced(beam, step, multipliers)
        return [beams[length] for length in lengths]

    def _blank(self, sources: int, length: int) -> Beam:
        mask, device = self.network.vocabulary.mask, self.network.device
        tokens = torch.full((sources, 1, length), mask, device=device)
        words = tokens[..., None].expand(-1, -1, -1, self.size)
        scores = torch.zeros(sources, 1, device=device)
        return Beam(tokens, tokens * 0, scores, words, words * 0.0, surprise=scores + torch.inf)

    def _predicted(self, sources: EncodedSources, beams: list[Beam], filled: int) -> list[Beam]:
        """The beams with new predictions for their open positions, all in one batch."""
        is_open = rows([beam.order == 0 for beam in beams], closing=False)
        if self.shortcuts is None:
            total = sum(beam.scores.numel() * (beam.length - filled) for beam in beams)
            wanted, live = (~is_open).byte().argsort(stable=True)[:total], None
        else:
            dropped = [_without_stragglers(beam, self.shortcuts.margin) for beam in beams]
            due = [(b.surprise > self.shortcuts.surprise) & b.scores.isfinite() for b in dropped]
            beams = [
                replace(beam, surprise=beam.surprise.masked_fill(is_due, 0))
                for beam, is_due in zip(dropped, due, strict=True)
            ]
            is_live = _for_each_row(due, beams)
            wanted, live = (is_open & is_live).nonzero()[:, 0], is_live.nonzero()[:, 0]
            if not len(live):
                return beams
        states = self.network.encode_summaries(sources, [b.tokens for b in beams], wanted, live)

        count, longest = len(sources.ids), max(beam.length for beam in beams)
        summaries = _for_each_row([pad(b.tokens, (0, longest - b.length)) for b in beams], beams)
        gains = rows([beam.gains for beam in beams], closing=0)
        words = rows([beam.words for beam in beams], closing=0)
        size = POSITIONS_PER_PROJECTION_ON_CPU if states.is_cpu else POSITIONS_PER_PROJECTION
        for part, at in zip(states.split(size), wanted.split(size), strict=True):
            own_source = sources.ids[at // (len(gains) // count)]
            gains[at], words[at] = self._best_tokens(part, own_source, summaries[at])
        found = zip(beams, _by_beam(gains, beams), _by_beam(words, beams), strict=True)
        return [replace(beam, gains=values, words=ids) for beam, values, ids in found]

    def _best_tokens(self, states: Tensor, source: Tensor, own: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's B best gains and tokens, given the tokens of its source and its summary."""
        scores = self.network.log_probs(states)
        # Raising the few tokens of the source ranks as lowering all the others does.
        scores.scatter_(1, source, scores.gather(1, source) + self.penalties.new_token)
        scores.scatter_(1, own, scores.gather(1, own) - self._cost_of_repeating(own))
        best = scores.index_fill_(1, self.network.unplaceable, -torch.inf).topk(self.size)
        return best.values - self.penalties.new_token, best.indices

    def _cost_of_repeating(self, tokens: Tensor) -> Tensor:
        return self.penalties.repeated_word * self.network.is_word[tokens]

    def _advanced(self, beam: Beam, step: int, multipliers: Tensor) -> Beam:
        """Give each hypothesis its B best (position, token) moves, and keep the B best results."""
        gain, move = (part.flatten(1) for part in beam.gains.flatten(2).topk(self.size))  # [S, K*B]
        word = beam.words.flatten(2).gather(2, move.unflatten(1, (-1, self.size))).flatten(1)
        position = (move // self.size)[..., None]
        tokens = beam.tokens.repeat_interleave(self.size, 1).scatter_(2, position, word[..., None])
        scores = beam.scores.repeat_interleave(self.size, 1) + gain
        kept = _best_distinct(tokens, scores, self.size, multipliers)

        source = torch.arange(len(kept), device=kept.device)[:, None]
        child, parent = (source, kept), (source, kept // self.size)
        is_placed = torch.arange(beam.length, device=kept.device) == position[child]
        words, placed = beam.words[parent], word[child][..., None, None]
        gains = beam.gains[parent] - (words == placed) * self._cost_of_repeating(placed)
        return Beam(
            tokens=tokens[child],
            order=beam.order[parent].masked_fill_(is_placed, step),
            scores=scores[child],
            words=words,
            gains=gains.masked_fill_(is_placed[..., None], -torch.inf),
            surprise=beam.surprise[parent] - gain[child],
        )


def _without_stragglers(beam: Beam, margin: float) -> Beam:
    is_behind = beam.scores < beam.scores[:, :1] - margin
    return replace(beam, scores=beam.scores.masked_fill(is_behind, -torch.inf))


def _for_each_row(values: Sequence[Tensor], beams: Sequence[Beam]) -> Tensor:
    """Each hypothesis's value, [S, K, ...], once for each of its tokens in `rows`."""
    repeated = (v.repeat_interleave(b.length + 1, 1) for v, b in zip(values, beams, strict=True))
    return torch.cat(list(repeated), dim=1).flatten(0, 1)


def _by_beam(table: Tensor, beams: Sequence[Beam]) -> list[Tensor]:
    """Undo `rows`."""
    shapes = [(beam.tokens.shape[1], beam.length + 1) for beam in beams]
    parts = table.unflatten(0, (len(beams[0].tokens), -1)).split([k * w for k, w in shapes], 1)
    return [part.unflatten(1, shape)[:, :, :-1] for part, shape in zip(parts, shapes, strict=True)]


def _best_distinct(tokens: Tensor, scores: Tensor, size: int, multipliers: Tensor) -> Tensor:
    """Their places, [S, B]. Without this the beam would fill with reorderings of one summary.

    There are always enough, because the children of any one hypothesis differ.
    """
    ranking = scores.argsort(dim=1, descending=True, stable=True)
    hashes = (tokens * multipliers[: tokens.shape[-1]]).sum(-1).gather(1, ranking)
    repeats_a_better_one = (hashes[:, :, None] == hashes[:, None, :]).tril(-1).any(-1)
    return ranking.gather(1, repeats_a_better_one.byte().argsort(dim=1, stable=True)[:, :size])


def _hash_multipliers(count: int) -> Tensor:
    """Fixed odd 63-bit numbers, so that summaries compare as one wrapping integer each."""
    return torch.randint(2**62, (count,), generator=torch.Generator().manual_seed(0)) * 2 + 1
