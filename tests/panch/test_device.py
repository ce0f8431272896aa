import re

import pytest

from generation.ml.generator import device_check, int8, model


@pytest.fixture
def device(panch, starter, monkeypatch):
    monkeypatch.setattr(model, "Generator", lambda name: starter)
    monkeypatch.setattr(device_check, "PAPER_LENGTHS", "3")
    return lambda: panch("device")


def test_a_sound_device_passes_and_prints_its_speed(device):
    outcome = device()
    assert outcome.code == 0
    assert "Search paper, exact, float32: passed, with 12 of 12" in outcome.out
    assert len(re.findall(r"\d+\.\d\d sources a second", outcome.out)) == 2


def test_a_device_whose_products_are_slightly_wrong_fails(device, starter, monkeypatch):
    layer = starter.network.layers[5]
    _ = starter.int8_network  # made now, so that the fault does not stay in it
    project = layer.project
    monkeypatch.setattr(layer, "project", lambda rows: project(rows) * 1.05)
    outcome = device()
    assert outcome.code == 1
    assert "Search paper, exact, float32: FAILED" in outcome.out
    assert "sources a second" not in outcome.out


def test_a_device_that_is_wrong_only_in_int8_fails(device, starter, monkeypatch):
    monkeypatch.setattr(int8, "is_quicker", lambda: True)
    monkeypatch.setattr(starter.int8_network.layers[5], "finish", lambda attended, hidden: attended)
    outcome = device()
    assert outcome.code == 1
    assert "Search guarded, fast, int8: FAILED" in outcome.out
