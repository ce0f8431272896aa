"""The encoder's linear layers in int8, through ONNX Runtime, since torch has no public way.

Weights are rounded once, with a scale for each output. Inputs are rounded at every call, with a
scale for each row, so a source's result does not depend on its batch.

Shapes: R rows, I inputs, O outputs, H hidden size.
"""

import copy
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from generation.ml.generator.forward import Layer, Network

# More would leave the cache, and ONNX Runtime keeps the memory of each layer's largest call.
ROWS_PER_CALL = 192
OPSET, IR_VERSION = 20, 9
# These show the usual size of each input. They are invented, and their content hardly matters.
CALIBRATION = (
    "Officials in Lima said on Monday that 14 schools would not reopen after the floods, despite "
    "protests by parents.",
    "Shares of the country's largest bank rose 3.5 percent, a day after it named a new chief.",
)


def is_quicker() -> bool:
    """AVX-512 without VNNI gains too little, as its float products are twice as wide as AVX2's."""
    has = torch.cpu.get_capabilities().get
    if has("avx512_f"):
        return bool(has("avx512_vnni"))
    return bool(has("avx2") or has("dot"))


def largest_weight() -> int:
    """Without VNNI, x86 adds two byte products in 16 bits, which saturate above 2 * 255 * 64."""
    has = torch.cpu.get_capabilities().get
    return 127 if has("avx512_vnni") or has("avx_vnni") or has("dot") else 63


@torch.inference_mode()
def quantised(network: Network) -> Network:
    """A copy that shares everything but the layers' products."""
    result = copy.copy(network)
    result.layers = [
        Int8Layer(layer, inputs)
        for layer, inputs in zip(network.layers, _usual_inputs(network), strict=True)
    ]
    return result


class Int8Layer(Layer):
    def __init__(self, layer: Layer, inputs: dict[str, Tensor]) -> None:
        self.heads = layer.heads
        graph = Graph("hidden")
        self.project = graph.compiled(graph.linear("hidden", *layer.projection, inputs["project"]))

        def linear(name: str, value: str) -> str:
            module = getattr(layer, name)
            return graph.linear(value, module.weight, module.bias, inputs[name])

        graph = Graph("attended", "hidden")
        hidden = graph.norm(graph.add("Add", linear("mix", "attended"), "hidden"), layer.norms[0])
        output = linear("narrow", graph.add("Gelu", linear("widen", hidden)))
        self._finish = graph.compiled(graph.norm(graph.add("Add", output, hidden), layer.norms[1]))

    def finish(self, attended: Tensor, hidden: Tensor) -> Tensor:
        return self._finish(attended, hidden)


class Graph:
    """An ONNX graph over float matrices. Values are known by their names."""

    def __init__(self, *inputs: str) -> None:
        self.inputs = inputs
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def norm(self, value: str, module: Any) -> str:
        return self.add("LayerNormalization", value, module.weight, module.bias, epsilon=module.eps)

    def linear(self, value: str, weight: Tensor, bias: Tensor, usual: Tensor) -> str:
        """`weight` is [O, I], and `usual` [R, I] is a sample of what `value` holds."""
        # A few of RoBERTa's inputs are far larger than the rest, and would take all the precision.
        # So inputs are centred, and share their spread with the weights, as in SmoothQuant.
        centre = usual.mean(0)
        reach = (usual - centre).abs().amax(0)
        spread = reach.clamp(min=reach.median().clamp(min=1e-6)).sqrt()
        bias, weight = bias + weight @ centre, weight * spread
        steps = weight.abs().amax(1).clamp(min=1e-12) / largest_weight()
        rounded = (weight / steps[:, None]).round().to(torch.int8).T

        value = self.add("Mul", self.add("Sub", value, centre), 1 / spread)
        largest = self.add("ReduceMax", self.add("Abs", value), torch.tensor([1]))
        largest = self.add("Max", largest, torch.tensor(1e-12))
        step, zero = torch.tensor(1 / 127), torch.tensor(128, dtype=torch.uint8)
        bytes_ = self.add("QuantizeLinear", self.add("Div", value, largest), step, zero)
        sums = self.add(
            "Cast", self.add("MatMulInteger", bytes_, rounded, zero), to=TensorProto.FLOAT
        )
        return self.add("Add", self.add("Mul", self.add("Mul", sums, steps * step), largest), bias)

    def compiled(self, output: str) -> Callable[..., Tensor]:
        *inputs, result = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", None])
            for name in (*self.inputs, output)
        )
        model = helper.make_model(
            helper.make_graph(self.nodes, "layer", inputs, [result], self.constants),
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
        )
        options = onnxruntime.SessionOptions()
        # Or every session would start a pool of its own. Threads share out the rows instead.
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        names = self.inputs

        def run_part(*parts: Tensor) -> Any:
            return session.run(None, {n: p.numpy() for n, p in zip(names, parts, strict=True)})[0]

        def run(*matrices: Tensor) -> Tensor:
            threads = torch.get_num_threads()
            count = threads * math.ceil(len(matrices[0]) / ROWS_PER_CALL / threads)
            each = _pool(threads).map if threads > 1 else map
            parts = each(run_part, *(matrix.chunk(count) for matrix in matrices))
            return torch.from_numpy(np.concatenate(list(parts)))

        return run

    def _constant(self, value: Tensor) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value.detach().numpy(), name))
        return name


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)


def _usual_inputs(network: Network) -> list[dict[str, Tensor]]:
    """For each layer, what its four products take when summaries are half written."""
    seen: list[dict[str, list[Tensor]]] = []

    def watched(product: Callable[[Tensor], Tensor], inputs: list[Tensor]) -> Any:
        def call(rows: Tensor) -> Tensor:
            inputs.append(rows)
            return product(rows)

        return call

    network = copy.copy(network)
    network.layers = [copy.copy(layer) for layer in network.layers]
    for layer in network.layers:
        seen.append({name: [] for name in ("project", "mix", "widen", "narrow")})
        for name, inputs in seen[-1].items():
            setattr(layer, name, watched(getattr(layer, name), inputs))
    for text in CALIBRATION:
        source = network.vocabulary.source_ids(text)[:40]
        summaries = torch.tensor(source[1:13]).repeat(1, 3, 1)
        summaries[0, 0] = summaries[0, 1, ::2] = summaries[0, 2, 1::3] = network.vocabulary.mask
        everything = torch.arange(summaries.numel())
        network.encode_summaries(network.encode_sources([source]), [summaries], everything)
    return [{name: torch.cat(inputs) for name, inputs in own.items()} for own in seen]
