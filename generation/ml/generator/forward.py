"""RoBERTa's forward pass under the prefix mask, arranged for decoding.

The source attends only to itself, so its keys and values are computed once and then shared by
every hypothesis of every length.

Shapes: S sources, N source tokens, K hypotheses, W summary tokens with the closing `</s>`,
T all such tokens of one source, R rows, H hidden size, A attention heads, D = H / A, V vocabulary.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear, pad, scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from generation.ml.generator.checkpoints import Checkpoint

# Hypotheses share one attention call, masked from each other, at a cost that grows as the square.
TOKENS_PER_ATTENTION = 160
# In the fast mode a call serves one source. A GPU needs few calls, and a CPU small ones.
TOKENS_PER_BLOCK, TOKENS_PER_BLOCK_ON_CPU = 512, 48


@dataclass(frozen=True)
class EncodedSources:
    ids: Tensor  # [S, N]
    keys: list[Tensor]  # one [S, A, N, D] a layer
    values: list[Tensor]
    padding: Tensor  # [S, 1, 1, N], 0 or -inf, added to attention scores
    next_position: Tensor  # [S], the position id of the first summary token


class Layer:
    def __init__(self, layer: Any) -> None:
        attention = layer.attention.self
        self.heads: int = attention.num_attention_heads
        # Queries, keys and values come from one matrix product.
        parts = attention.query, attention.key, attention.value
        weight = torch.cat([part.weight.detach() for part in parts])
        bias = torch.cat([part.bias.detach() for part in parts])
        self.projection = weight, bias
        self.project: Callable[[Tensor], Tensor] = partial(linear, weight=weight, bias=bias)
        self.mix = layer.attention.output.dense
        self.widen, self.narrow = layer.intermediate.dense, layer.output.dense
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def split_heads(self, projected: Tensor, sources: int) -> tuple[Tensor, ...]:
        """[S * T, 3 * H] to queries, keys and values, each [S, A, T, D]."""
        parts = projected.unflatten(0, (sources, -1)).unflatten(2, (3, self.heads, -1))
        return tuple(parts.permute(2, 0, 3, 1, 4))

    def finish(self, attended: Tensor, hidden: Tensor) -> Tensor:
        """All that follows attention. Each is [R, H]."""
        hidden = self.norms[0](self.mix(attended).add_(hidden))
        output: Tensor = self.norms[1](self.narrow(gelu(self.widen(hidden))).add_(hidden))
        return output


# From a layer, its queries, keys and values [R, 3 * H] and its depth, to [R, H].
Attention = Callable[[Layer, Tensor, int], Tensor]


class Network:
    """A checkpoint's weights, on whatever device and in whatever precision they are."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        model = checkpoint.network
        self.vocabulary, self.first_position = checkpoint.vocabulary, checkpoint.first_position
        self.device: torch.device = model.device
        self.embeddings = model.roberta.embeddings
        self.layers = [Layer(layer) for layer in model.roberta.encoder.layer]
        self.head, self.head_norm = model.lm_head.dense, model.lm_head.layer_norm
        self.to_vocabulary = model.lm_head.decoder
        self.is_word = self.vocabulary.is_word.to(self.device)

    def encode_sources(self, sources: Sequence[Sequence[int]]) -> EncodedSources:
        rows = [torch.tensor(source) for source in sources]
        ids = pad_sequence(rows, batch_first=True, padding_value=self.vocabulary.pad)
        ids = ids.to(self.device)
        real = ids != self.vocabulary.pad
        hidden = self.embeddings(input_ids=ids).flatten(0, 1)
        padding = torch.where(real, 0.0, -torch.inf).to(hidden.dtype)[:, None, None]
        keys, values = [], []
        for layer in self.layers:
            query, key, value = layer.split_heads(layer.project(hidden), len(ids))
            keys.append(key.contiguous())
            values.append(value.contiguous())
            if layer is not self.layers[-1]:
                attended = scaled_dot_product_attention(query, key, value, attn_mask=padding)
                hidden = layer.finish(attended.transpose(1, 2).flatten(2).flatten(0, 1), hidden)
        return EncodedSources(ids, keys, values, padding, real.sum(1) + self.first_position)

    def encode_summaries(
        self, sources: EncodedSources, groups: Sequence[Tensor], wanted: Tensor
    ) -> Tensor:
        """The final states, [R, H], of the `wanted` tokens of partial summaries, each [S, K, L].

        `wanted` indexes `rows(groups)`. The linear layers see no padding.
        """
        blocks = [
            block
            for group in groups
            for block in group.split(max(1, TOKENS_PER_ATTENTION // (group.shape[2] + 1)), dim=1)
        ]
        shapes = [(block.shape[1], block.shape[2] + 1) for block in blocks]  # (K, W)
        masks = [_mask(sources.padding, *shape) for shape in shapes]
        offsets = torch.cat([torch.arange(w, device=self.device).repeat(k) for k, w in shapes])
        positions = (sources.next_position[:, None] + offsets).flatten()

        def attend(layer: Layer, projected: Tensor, depth: int) -> Tensor:
            return _attend(layer.split_heads(projected, len(sources.ids)), masks, sources, depth)

        return self._encode(rows(blocks, closing=self.vocabulary.end), positions, attend, wanted)

    def encode_some(
        self, sources: EncodedSources, summaries: Tensor, owners: Tensor, wanted: Tensor
    ) -> Tensor:
        """As `encode_summaries`, for any number of hypotheses from each source.

        `summaries` is [K, W], closed and padded, `owners` [K] has each one's source, and `wanted`
        [K, W] is true for the tokens whose states are needed.
        """
        is_real = summaries != self.vocabulary.pad
        hypothesis, offset = is_real.nonzero(as_tuple=True)
        most = TOKENS_PER_BLOCK_ON_CPU if summaries.is_cpu else TOKENS_PER_BLOCK
        blocks = _blocks(owners.tolist(), is_real.sum(1).tolist(), most)
        sizes, masks = [size for _, size in blocks], []
        for (source, size), own in zip(blocks, hypothesis.split(sizes), strict=True):
            apart = torch.where(own[:, None] == own, 0.0, -torch.inf).to(sources.padding.dtype)
            masks.append(torch.cat([sources.padding[source, 0].expand(size, -1), apart], dim=1))

        def attend(layer: Layer, projected: Tensor, depth: int) -> Tensor:
            parts = (part.split(sizes, dim=2) for part in layer.split_heads(projected, 1))
            attended = [
                scaled_dot_product_attention(
                    query,
                    torch.cat([sources.keys[depth][source, None], key], dim=2),
                    torch.cat([sources.values[depth][source, None], value], dim=2),
                    attn_mask=mask,
                ).transpose(1, 2)
                for (source, _), mask, query, key, value in zip(blocks, masks, *parts, strict=True)
            ]
            return torch.cat(attended, dim=1)[0].flatten(1)

        positions = sources.next_position[owners][hypothesis] + offset
        return self._encode(summaries[is_real], positions, attend, wanted[is_real].nonzero()[:, 0])

    def _encode(self, ids: Tensor, positions: Tensor, attend: Attention, wanted: Tensor) -> Tensor:
        hidden: Tensor = self.embeddings(
            input_ids=ids[None],
            token_type_ids=torch.zeros_like(ids)[None],
            position_ids=positions[None],
        )[0]
        for depth, layer in enumerate(self.layers):
            attended = attend(layer, layer.project(hidden), depth)
            if layer is self.layers[-1]:  # nothing reads the other tokens' last states
                attended, hidden = attended[wanted], hidden[wanted]
            hidden = layer.finish(attended, hidden)
        return hidden

    def before_vocabulary(self, states: Tensor) -> Tensor:
        """[R, H] to [R, H], ready for the product with the vocabulary."""
        output: Tensor = self.head_norm(gelu(self.head(states)))
        return output


def rows(groups: Sequence[Tensor], closing: int) -> Tensor:
    """Groups of [S, K, L, ...] as [S * T, ...], with `closing` in the place of each `</s>`."""
    closed = (pad(group, (0, 0) * (group.dim() - 3) + (0, 1), value=closing) for group in groups)
    return torch.cat([group.flatten(1, 2) for group in closed], dim=1).flatten(0, 1)


def _blocks(owners: list[int], widths: list[int], most: int) -> list[tuple[int, int]]:
    """Neighbouring hypotheses of one source, joined up to `most` tokens: (source, tokens)."""
    blocks: list[tuple[int, int]] = []
    for owner, width in zip(owners, widths, strict=True):
        if blocks and blocks[-1][0] == owner and blocks[-1][1] + width <= most:
            blocks[-1] = (owner, blocks[-1][1] + width)
        else:
            blocks.append((owner, width))
    return blocks


def _mask(padding: Tensor, count: int, width: int) -> Tensor:
    """[S, 1, K * W, N + K * W]: each hypothesis sees its source and itself."""
    owner = torch.arange(count * width, device=padding.device) // width
    own = torch.where(owner[:, None] == owner, 0.0, -torch.inf).to(padding.dtype)
    parts = (padding.expand(-1, 1, len(own), -1), own.expand(len(padding), 1, -1, -1))
    return torch.cat(parts, dim=-1)


def _attend(
    projected: Sequence[Tensor], masks: Sequence[Tensor], sources: EncodedSources, depth: int
) -> Tensor:
    """Queries, keys and values, each [S, A, T, D], to [S * T, H]."""
    sizes = [mask.shape[2] for mask in masks]
    blocks = zip(*(part.split(sizes, dim=2) for part in projected), masks, strict=True)
    attended = [
        scaled_dot_product_attention(
            query,
            torch.cat([sources.keys[depth], key], dim=2),
            torch.cat([sources.values[depth], value], dim=2),
            attn_mask=mask,
        ).transpose(1, 2)
        for query, key, value, mask in blocks
    ]
    return torch.cat(attended, dim=1).flatten(2).flatten(0, 1)
