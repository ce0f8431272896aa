import os
import subprocess
import sys

import pytest
import torch

from generation.ml.generator import int8
from generation.ml.generator.model import Generator
from tests.support.models import SENTENCES


def product(weight, bias, usual):
    graph = int8.Graph("rows")
    return graph.compiled(graph.linear("rows", weight, bias, usual))


@pytest.fixture
def rows():
    torch.manual_seed(0)
    return torch.randn(500, 64)


def test_a_product_is_close_even_if_one_input_is_far_larger_than_the_rest(rows):
    rows[:, 3] += 200
    weight, bias = torch.randn(32, 64), torch.randn(32)
    expected = rows @ weight.T + bias
    error = product(weight, bias, rows[:50])(rows) - expected
    assert error.std() < 0.02 * expected.std(0).mean()


def test_the_largest_inputs_and_weights_do_not_saturate():
    usual = torch.tensor([[1.0], [-1.0]]).expand(2, 64)
    found = product(torch.ones(16, 64), torch.zeros(16), usual)(usual)
    assert torch.allclose(found, 64 * usual[:, :16], rtol=1e-4)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_row_does_not_depend_on_the_others_or_on_the_threads(rows, monkeypatch, threads):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    run = product(torch.randn(32, 64), torch.zeros(32), rows[:50])
    rows[0] *= 1000
    assert torch.equal(run(rows)[-1:], run(rows[-1:]))


@pytest.mark.parametrize(
    ("features", "gains", "largest"),
    [
        ("avx2", True, 63),
        ("avx2 avx_vnni", True, 127),
        ("avx2 avx512_f", False, 63),
        ("avx2 avx512_f avx512_vnni", True, 127),
        ("sse4_2", False, 63),
        ("neon dot", True, 127),
        ("neon", False, 63),
    ],
)
def test_the_processor_settles_whether_int8_gains_and_how_large_a_weight_may_be(
    monkeypatch, features, gains, largest
):
    capabilities = dict.fromkeys(features.split(), True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert (int8.is_quicker(), int8.largest_weight()) == (gains, largest)


def test_only_the_fast_mode_of_a_model_with_a_shortlist_is_in_int8(
    starter, tiny_model, monkeypatch
):
    monkeypatch.setattr(int8, "is_quicker", lambda: True)
    assert [starter.precision_for(fast=fast) for fast in (False, True)] == ["float32", "int8"]
    assert Generator(tiny_model, torch.device("cpu")).precision_for(fast=True) == "float32"


@torch.inference_mode()
def test_the_starter_predicts_nearly_the_same_in_int8(starter):
    vocabulary = starter.checkpoint.vocabulary
    sources = [vocabulary.source_ids(sentence) for sentence in SENTENCES[:4]]
    blank = torch.full((4, 1, 10), vocabulary.mask)

    def log_probs(network):
        states = network.encode_summaries(
            network.encode_sources(sources), [blank], torch.arange(44)
        )
        return network.to_vocabulary(network.before_vocabulary(states)).log_softmax(-1)

    exact, rounded = log_probs(starter.network), log_probs(starter.int8_network)
    assert 0 < (exact.exp() * (exact - rounded)).sum(-1).mean() < 0.05


def test_onnx_runtime_is_told_not_to_report_its_use():
    script = (
        "import os, sys, generation.ml;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, env=environment, text=True) == "1 False\n"
