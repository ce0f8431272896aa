"""BART with one encoder for both views, and a decoder that weighs its attention to each.

An input row is the two views one after the other, each `<s> block <s> block ... </s>`. The encoder
returns each token's state with two more numbers: its view and that view's weight. So Trainer's
padding and the beam search handle the views as they would any other input.

Shapes: B rows, T tokens of a row, W tokens of the longest view, H hidden size.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_sequence
from transformers import BartForConditionalGeneration
from transformers.modeling_outputs import BaseModelOutput
from transformers.models.bart.modeling_bart import BartAttention, BartEncoder

VIEWS = 2
TEMPERATURE = 0.2
NEW_WEIGHTS = "model.encoder.weigher"  # the start of the names of those that plain BART lacks


class Weigher(nn.Module):
    """Scores each view from the encoder's states at its markers."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, size)
        self.project, self.norm = nn.Linear(size, size), nn.LayerNorm(size)
        self.score = nn.Linear(size, 1, bias=False)

    def reset(self, seed: int) -> None:
        """Both views start with equal weights, so that training begins from plain BART."""
        torch.manual_seed(seed)
        for layer in (self.lstm, self.project, self.norm):
            layer.reset_parameters()
        nn.init.zeros_(self.score.weight)

    def forward(self, markers: list[Tensor]) -> Tensor:
        """From one [markers, H] for each view of each row, to weights [B, VIEWS]."""
        with torch.autocast(markers[0].device.type, enabled=False):
            # Packed, so that each view's last state is that of its last real marker.
            _, (last, _) = self.lstm(pack_sequence([m.float() for m in markers], False))
            scores: Tensor = self.score(self.norm(self.project(last[0])).tanh())
        return (scores.view(-1, VIEWS) / TEMPERATURE).softmax(1)


class MultiViewEncoder(BartEncoder):  # type: ignore[misc]
    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.weigher = Weigher(config.d_model)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, **options: Any) -> Any:
        is_real, is_end = attention_mask.bool(), input_ids == self.config.eos_token_id
        view = (is_end.cumsum(1) - is_end.long()).masked_fill(~is_real, -1)  # [B, T]
        sizes = torch.stack([(view == one).sum(1) for one in range(VIEWS)], 1).flatten()
        ids = pad_sequence([*input_ids[is_real].split(sizes.tolist())], True, self.padding_idx)
        in_view = torch.arange(ids.shape[1], device=ids.device) < sizes[:, None]  # [B * VIEWS, W]
        states = super().forward(input_ids=ids, attention_mask=in_view, **options)[0]

        is_marker = ids == self.config.bos_token_id
        weights = self.weigher([*states[is_marker].split(is_marker.sum(1).tolist())])
        joined = states.new_zeros(*input_ids.shape, states.shape[2])
        joined[is_real] = states[in_view]
        marks = torch.stack([view.to(weights), weights.gather(1, view.clamp(min=0))], 2)
        return BaseModelOutput(last_hidden_state=torch.cat([joined, marks], 2))  # [B, T, H + 2]


class MultiViewAttention(BartAttention):  # type: ignore[misc]
    def forward(self, hidden_states: Tensor, key_value_states: Tensor, **options: Any) -> Any:
        states, (view, weight) = key_value_states[..., :-2], key_value_states[..., -2:].unbind(2)
        total = 0
        for one in range(VIEWS):
            is_own = view == one
            mask = torch.where(is_own, 0.0, -torch.inf).to(hidden_states.dtype)[:, None, None]
            attended, _ = super().forward(
                hidden_states, key_value_states=states, **options | {"attention_mask": mask}
            )
            total += attended * ((weight * is_own).sum(1) / is_own.sum(1))[:, None, None]
        return total, None


class MultiViewBartForConditionalGeneration(BartForConditionalGeneration):  # type: ignore[misc]
    """Its weights have BART's names, so it loads from any BART checkpoint."""

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.model.encoder = MultiViewEncoder(config)
        for index, layer in enumerate(self.model.decoder.layers):
            layer.encoder_attn = MultiViewAttention(
                config.d_model,
                config.decoder_attention_heads,
                dropout=config.attention_dropout,
                is_decoder=True,
                config=config,
                layer_idx=index,
            )
        self.post_init()
