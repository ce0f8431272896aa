"""A linear layer for inference, with the step that follows it fused in where that is possible."""

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear


class Dense:
    """Several linear layers over one input, as one matrix product."""

    def __init__(self, *layers: torch.nn.Linear) -> None:
        self.weight = torch.cat([layer.weight.detach() for layer in layers])
        self.bias = torch.cat([layer.bias.detach() for layer in layers])
        # torch's own CPU product repacks the weights and copies the bias out on every call.
        # oneDNN, which torch.compile would also use, takes weights that are packed once.
        self.is_packed = (
            self.weight.is_cpu
            and self.weight.dtype == torch.float32
            and torch.backends.mkldnn.is_available()
        )
        if self.is_packed:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 256)

    def __call__(self, rows: Tensor) -> Tensor:
        if self.is_packed:
            return self._packed(rows, "none", "")
        return linear(rows, self.weight, self.bias)

    def then_gelu(self, rows: Tensor) -> Tensor:
        return self._packed(rows, "gelu", "none") if self.is_packed else gelu(self(rows))

    def _packed(self, rows: Tensor, then: str, variant: str) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            rows, self.weight, self.bias, then, [], variant
        )
        return product
