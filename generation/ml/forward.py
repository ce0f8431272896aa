"""RoBERTa's forward pass under the prefix mask, arranged for decoding.

The source attends only to itself, so its keys and values are computed once and then shared,
without copies, by every hypothesis of every length.

Shapes: S sources, N source tokens, K hypotheses, W summary tokens with the closing `</s>`,
H hidden size, A attention heads, D = H / A, V vocabulary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from generation.ml.checkpoints import Checkpoint


@dataclass(frozen=True)
class EncodedSources:
    keys: list[Tensor]  # one [S, A, N, D] a layer
    values: list[Tensor]
    padding: Tensor  # [S, 1, 1, N], 0 or -inf, added to attention scores
    next_position: Tensor  # [S], the position id of the first summary token


def encode_sources(checkpoint: Checkpoint, sources: Sequence[Sequence[int]]) -> EncodedSources:
    roberta, pad = checkpoint.network.roberta, checkpoint.vocabulary.pad
    rows = [torch.tensor(source) for source in sources]
    ids = pad_sequence(rows, batch_first=True, padding_value=pad).to(roberta.device)
    real = ids != pad
    hidden = roberta.embeddings(input_ids=ids)
    padding = torch.where(real, 0.0, -torch.inf).to(hidden.dtype)[:, None, None]
    keys, values = [], []
    for layer in roberta.encoder.layer:
        query, key, value = _project(layer, hidden)
        keys.append(key.contiguous())
        values.append(value.contiguous())
        attended = scaled_dot_product_attention(query, key, value, attn_mask=padding)
        hidden = _finish_layer(layer, attended, hidden)
    return EncodedSources(keys, values, padding, real.sum(1) + checkpoint.first_position)


def encode_summaries(
    checkpoint: Checkpoint, sources: EncodedSources, groups: Sequence[Tensor]
) -> list[Tensor]:
    """Turn groups of partial summaries, each [S, K, L], into hidden states, each [S, K, L, H].

    All groups are packed into one row a source, so the linear layers see no padding.
    """
    roberta, end = checkpoint.network.roberta, checkpoint.vocabulary.end
    closed = [torch.nn.functional.pad(group, (0, 1), value=end) for group in groups]
    shapes = [(group.shape[1], group.shape[2]) for group in closed]  # (K, W)
    sizes = [count * width for count, width in shapes]
    ids = torch.cat([group.flatten(1) for group in closed], dim=1)
    offsets = torch.cat([torch.arange(w, device=ids.device).repeat(k) for k, w in shapes])
    hidden = roberta.embeddings(
        input_ids=ids,
        token_type_ids=torch.zeros_like(ids),
        position_ids=sources.next_position[:, None] + offsets,
    )
    for depth, layer in enumerate(roberta.encoder.layer):
        queries, keys, values = (part.split(sizes, dim=2) for part in _project(layer, hidden))
        attended = [
            _attend(*group, sources, depth)
            for group in zip(queries, keys, values, shapes, strict=True)
        ]
        hidden = _finish_layer(layer, torch.cat(attended, dim=2), hidden)
    return [
        states.unflatten(1, shape)[:, :, :-1]
        for states, shape in zip(hidden.split(sizes, dim=1), shapes, strict=True)
    ]


def _attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    shape: tuple[int, int],
    sources: EncodedSources,
    depth: int,
) -> Tensor:
    """Each hypothesis attends to its source and to itself. In and out: [S, A, K * W, D]."""
    query = query * query.shape[-1] ** -0.5
    to_source = query @ sources.keys[depth].mT + sources.padding  # [S, A, K * W, N]
    to_self = query.unflatten(2, shape) @ key.unflatten(2, shape).mT  # [S, A, K, W, W]
    weights = torch.cat([to_source, to_self.flatten(2, 3)], dim=-1).softmax(dim=-1)
    on_source, on_self = weights.split([to_source.shape[-1], shape[1]], dim=-1)
    from_self = on_self.unflatten(2, shape) @ value.unflatten(2, shape)
    from_source: Tensor = on_source @ sources.values[depth]
    return from_source.add_(from_self.flatten(2, 3))


def _project(layer: Any, hidden: Tensor) -> list[Tensor]:
    """[S, T, H] to queries, keys and values, each [S, A, T, D]."""
    attention = layer.attention.self
    return [
        linear(hidden).unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
        for linear in (attention.query, attention.key, attention.value)
    ]


def _finish_layer(layer: Any, attended: Tensor, hidden: Tensor) -> Tensor:
    hidden = layer.attention.output(attended.transpose(1, 2).flatten(2), hidden)
    output: Tensor = layer.output(layer.intermediate(hidden), hidden)
    return output
