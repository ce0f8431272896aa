"""Check that a device decodes as the reference machine did, and measure its speed."""

import json
import platform
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

import torch

from generation.ml.generator.model import Generator, Summary
from generation.ml.options import GUARDED, PAPER, PAPER_LENGTHS, STARTER, parse_lengths

# Written by `python -m benchmarks.starter.known_outputs`.
KNOWN_OUTPUTS = Path(__file__).with_name("known_outputs.json")
SCORE_TOLERANCE = 0.01
# Rounding to int8 or float16 can turn a near tie, so there another text with a close score counts.
# A faulty device matches next to nothing.
TIE_TOLERANCE, SHARE_IF_ROUNDED = 0.5, 2 / 3
# How many sources are timed, by (is a CPU, is fast).
TIMED_SOURCES = {(True, True): 4, (True, False): 1, (False, True): 128, (False, False): 128}


@dataclass(frozen=True)
class Check:
    name: str
    matched: int
    total: int
    needed: int

    @property
    def passed(self) -> bool:
        return self.matched >= self.needed


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    name = torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
    return f"{name} (threads: {torch.get_num_threads()})"


def checks(generator: Generator) -> Iterator[Check]:
    """`generator` is the starter, as a worker loads it."""
    known = json.loads(KNOWN_OUTPUTS.read_text())
    if generator.precision != "float32":
        yield _check(Generator(STARTER, generator.device, "float32"), known, PAPER, fast=False)
    yield _check(generator, known, PAPER, fast=False)
    yield _check(generator, known, GUARDED, fast=True)


def speed(generator: Generator, search: str, *, fast: bool) -> float:
    """Sources a second, with the default lengths and beam. `checks` has warmed the device up."""
    known = json.loads(KNOWN_OUTPUTS.read_text())["sources"]
    sources = list(islice(cycle(known), TIMED_SOURCES[generator.on_cpu, fast]))
    lengths, began = parse_lengths(PAPER_LENGTHS), time.perf_counter()
    generator.summarize_all(sources, lengths, generator.default_beam, search=search, fast=fast)
    return len(sources) / (time.perf_counter() - began)


def _check(generator: Generator, known: dict[str, Any], search: str, *, fast: bool) -> Check:
    precision = generator.precision_for(fast=fast)
    is_exact = precision == "float32" and not fast
    asked = known["sources"], known["lengths"], known["beam"]
    found = list(chain(*generator.summarize_all(*asked, search=search, fast=fast)))

    def matches(summary: Summary, text: str, score: float) -> bool:
        if is_exact:
            return summary.text == text and abs(summary.score - score) <= SCORE_TOLERANCE
        return summary.text == text or abs(summary.score - score) <= TIE_TOLERANCE

    matched = sum(matches(ours, *theirs) for ours, theirs in zip(found, known[search], strict=True))
    needed = len(found) if is_exact else round(SHARE_IF_ROUNDED * len(found))
    name = f"Search {search}, {'fast' if fast else 'exact'}, {precision}"
    return Check(name, matched, len(found), needed)
