"""RoBERTa's forward pass under the prefix mask, arranged for decoding.

The source attends only to itself, so its keys and values are computed once and then shared by
every hypothesis of every length.

Shapes: S sources, N source tokens, K hypotheses, W summary tokens with the closing `</s>`,
T all such tokens of one source, R rows, H hidden size, A attention heads, D = H / A, V vocabulary.
"""

from collections.abc import Sequence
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
        self.project = partial(linear, weight=weight, bias=bias)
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
        self.unplaceable = self.vocabulary.unplaceable.nonzero()[:, 0].to(self.device)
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
        self, sources: EncodedSources, groups: Sequence[Tensor], wanted: Tensor, live: Tensor | None
    ) -> Tensor:
        """The final states, [R, H], of the `wanted` tokens of partial summaries, each [S, K, L].

        `wanted` and `live` index `rows(groups)`, in rising order. The linear layers see no
        padding, and with `live` they see only those tokens.
        """
        blocks = [
            block
            for group in groups
            for block in group.split(max(1, TOKENS_PER_ATTENTION // (group.shape[2] + 1)), dim=1)
        ]
        shapes = [(block.shape[1], block.shape[2] + 1) for block in blocks]  # (K, W)
        masks = [_mask(sources.padding, *shape) for shape in shapes]
        offsets = torch.cat([torch.arange(w, device=self.device).repeat(k) for k, w in shapes])
        ids = rows(blocks, closing=self.vocabulary.end)
        positions = (sources.next_position[:, None] + offsets).flatten()
        if live is not None:
            ids, positions = ids[live], positions[live]
        hidden: Tensor = self.embeddings(
            input_ids=ids[None],
            token_type_ids=torch.zeros_like(ids)[None],
            position_ids=positions[None],
        )[0]
        count = len(sources.ids)
        if live is not None:
            spread = hidden.new_zeros(count * len(offsets), 3 * hidden.shape[1])
        for depth, layer in enumerate(self.layers):
            projected = layer.project(hidden)
            if live is not None:
                projected = spread.index_copy_(0, live, projected)
            attended = _attend(layer.split_heads(projected, count), masks, sources, depth)
            if layer is self.layers[-1]:  # nothing reads the other tokens' last states
                attended = attended[wanted]
                hidden = hidden[wanted if live is None else torch.searchsorted(live, wanted)]
            elif live is not None:
                attended = attended[live]
            hidden = layer.finish(attended, hidden)
        return hidden

    def log_probs(self, states: Tensor) -> Tensor:
        """[R, H] to [R, V], in float32."""
        logits = self.to_vocabulary(self.head_norm(gelu(self.head(states)))).float()
        return torch.log_softmax(logits, -1, out=logits)


def rows(groups: Sequence[Tensor], closing: int) -> Tensor:
    """Groups of [S, K, L, ...] as [S * T, ...], with `closing` in the place of each `</s>`."""
    closed = (pad(group, (0, 0) * (group.dim() - 3) + (0, 1), value=closing) for group in groups)
    return torch.cat([group.flatten(1, 2) for group in closed], dim=1).flatten(0, 1)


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
