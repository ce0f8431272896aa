"""Position-aware beam search (the paper's Algorithm 1), for many sources and lengths at once.

At step j every hypothesis of length L has exactly L - j open positions. So all shapes are known
in advance, and the exact search never waits for the device.

Shapes: S sources, K hypotheses, L summary tokens, B beam size, W tokens kept at a position, R rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import pad

from generation.ml.generator.choices import Choices, Rules
from generation.ml.generator.forward import EncodedSources, Network, rows
from generation.ml.generator.guards import SPARE_TOKENS
from generation.ml.options import Shortcuts


@dataclass(frozen=True)
class Beam:
    """The hypotheses of one length, best first."""

    tokens: Tensor  # [S, K, L], the mask token where open
    order: Tensor  # [S, K, L], the step from 1 that filled each position, 0 where open
    scores: Tensor  # [S, K], sums of log probabilities
    # The latest predictions: each position's best tokens, and what they add to the score.
    words: Tensor  # [S, K, L, W]
    gains: Tensor  # [S, K, L, W], -inf where filled
    surprise: Tensor  # [S, K], how far the score has fallen since those were made

    @property
    def length(self) -> int:
        return self.tokens.shape[-1]


@dataclass(frozen=True)
class Search:
    network: Network
    size: int
    rules: Rules
    shortcuts: Shortcuts | None = None  # None is Algorithm 1 exactly

    @property
    def width(self) -> int:
        return self.size + (SPARE_TOKENS if self.rules.guards else 0)

    @torch.inference_mode()
    def __call__(self, sources: Sequence[Sequence[int]], lengths: Sequence[int]) -> list[Beam]:
        """The finished beam of each length, in the order of `lengths`."""
        encoded = self.network.encode_sources(sources)
        choices = Choices(self.network, sources, self.rules)
        multipliers = _hash_multipliers(max(lengths)).to(self.network.device)
        beams = {length: self._blank(len(sources), length) for length in lengths}
        for step in range(1, max(lengths) + 1):
            active = [beam for beam in beams.values() if beam.length >= step]
            if self.shortcuts:
                active = self._predicted_where_due(encoded, choices, active, self.shortcuts)
            else:
                active = self._predicted(encoded, choices, active, filled=step - 1)
            for beam in active:
                beams[beam.length] = self._advanced(beam, choices, step, multipliers)
        return [beams[length] for length in lengths]

    def _blank(self, sources: int, length: int) -> Beam:
        mask, device = self.network.vocabulary.mask, self.network.device
        tokens = torch.full((sources, 1, length), mask, device=device)
        words = tokens[..., None].expand(-1, -1, -1, self.width)
        scores = torch.zeros(sources, 1, device=device)
        return Beam(tokens, tokens * 0, scores, words, words * 0.0, surprise=scores + torch.inf)

    def _predicted(
        self, sources: EncodedSources, choices: Choices, beams: list[Beam], filled: int
    ) -> list[Beam]:
        """The beams with new predictions for their open positions, all in one batch."""
        is_open = rows([beam.order == 0 for beam in beams], closing=False)
        total = sum(beam.scores.numel() * (beam.length - filled) for beam in beams)
        wanted = (~is_open).byte().argsort(stable=True)[:total]
        states = self.network.encode_summaries(sources, [beam.tokens for beam in beams], wanted)
        return self._updated(choices, beams, states, wanted)

    def _predicted_where_due(
        self, sources: EncodedSources, choices: Choices, beams: list[Beam], shortcuts: Shortcuts
    ) -> list[Beam]:
        """As `_predicted`, but only for hypotheses that were surprised and are not far behind."""
        beams = [_without_stragglers(beam, shortcuts.margin) for beam in beams]
        due = [(beam.surprise > shortcuts.surprise) & beam.scores.isfinite() for beam in beams]
        is_due = torch.cat(due, dim=1)  # [S, K]
        owners = is_due.nonzero()[:, 0]
        if not len(owners):
            return beams
        vocabulary, longest = self.network.vocabulary, max(beam.length for beam in beams)
        closed = (pad(beam.tokens, (0, 1), value=vocabulary.end) for beam in beams)
        padded = [pad(one, (0, longest + 1 - one.shape[2]), value=vocabulary.pad) for one in closed]
        summaries = torch.cat(padded, dim=1)[is_due]
        states = self.network.encode_some(sources, summaries, owners, summaries == vocabulary.mask)
        is_open = rows([beam.tokens == vocabulary.mask for beam in beams], closing=False)
        wanted = (is_open & _for_each_row(due, beams)).nonzero()[:, 0]
        beams = [
            replace(beam, surprise=beam.surprise.masked_fill(own, 0))
            for beam, own in zip(beams, due, strict=True)
        ]
        return self._updated(choices, beams, states, wanted)

    def _updated(
        self, choices: Choices, beams: list[Beam], states: Tensor, wanted: Tensor
    ) -> list[Beam]:
        """The beams with the predictions of `states` at the rows `wanted`."""
        count, longest = len(beams[0].tokens), max(beam.length for beam in beams)
        summaries = _for_each_row([pad(b.tokens, (0, longest - b.length)) for b in beams], beams)
        gains = rows([beam.gains for beam in beams], closing=0)
        words = rows([beam.words for beam in beams], closing=0)
        size = choices.rows_at_once
        for part, at in zip(states.split(size), wanted.split(size), strict=True):
            owners = at // (len(gains) // count)
            gains[at], words[at] = choices.best(part, owners, summaries[at], self.width)
        found = zip(beams, _by_beam(gains, beams), _by_beam(words, beams), strict=True)
        return [replace(beam, gains=values, words=ids) for beam, values, ids in found]

    def _advanced(self, beam: Beam, choices: Choices, step: int, multipliers: Tensor) -> Beam:
        """Give each hypothesis its B best (position, token) moves, and keep the B best results."""
        gains = beam.gains
        if choices.clashes:
            gains = gains - choices.clashes.costs(beam.tokens, beam.words)
        gain, move = (part.flatten(1) for part in gains.flatten(2).topk(self.size))  # [S, K*B]
        word = beam.words.flatten(2).gather(2, move.unflatten(1, (-1, self.size))).flatten(1)
        position = (move // self.width)[..., None]
        tokens = beam.tokens.repeat_interleave(self.size, 1).scatter_(2, position, word[..., None])
        scores = beam.scores.repeat_interleave(self.size, 1) + gain
        kept = _best_distinct(tokens, scores, self.size, multipliers)

        source = torch.arange(len(kept), device=kept.device)[:, None]
        child, parent = (source, kept), (source, kept // self.size)
        is_placed = torch.arange(beam.length, device=kept.device) == position[child]
        words, placed = beam.words[parent], word[child][..., None, None]
        gains = beam.gains[parent] - (words == placed) * choices.cost_of_repeating(placed)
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
