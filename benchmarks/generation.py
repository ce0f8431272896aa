"""Panch's decoder against the literal Algorithm 1, with the same weights and sources.

    python benchmarks/generation.py FILE [--every 20] [--sources 4] [--literal 4]

FILE has one sentence a line. Without it, the demo's sentences are used. The defaults are beam 5
and lengths 7 to 13 on a CPU, and the paper's beam 20 and lengths 7 to 16 on a GPU. It needs only
torch, transformers and peft.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

if not __package__:  # run as a file, it would stand in the way of the package of its name
    sys.path[0] = str(Path(__file__).resolve().parents[1])

import torch
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.literal_algorithm import position_aware_beam
from generation.ml.generator.model import Failure, Generator
from generation.ml.options import PAPER_LENGTHS, STARTER, format_lengths, parse_lengths

Result = TypeVar("Result")

DEMO_SENTENCES = Path(__file__).parents[1] / "panch" / "demo" / "sentences.txt"


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """The work ends by reading its result, so a GPU has finished too."""
    began = time.perf_counter()
    return work(), time.perf_counter() - began


@torch.inference_mode()
def matrix_rate(generator: Generator) -> float:
    """The best rate in FLOP/s of torch's matrix product, over several shapes."""
    best = 0.0
    for rows, inner, outer in ((512, 768, 3072), (2048, 2048, 2048), (16384, 4096, 4096)):
        if generator.on_cpu and rows > 2048:
            continue
        layer = torch.nn.Linear(inner, outer, device=generator.device, dtype=generator.dtype)
        inputs = torch.randn(rows, inner, device=generator.device, dtype=generator.dtype)
        for _ in range(5):
            began = time.perf_counter()
            float(sum(layer(inputs)[0, 0] for _ in range(4)))
            best = max(best, 4 * 2 * rows * inner * outer / (time.perf_counter() - began))
    return best


def operations(work: Callable[[], object]) -> int:
    """The FLOPs of the linear layers, counted in a run of its own. Attention is left out."""
    with FlopCounterMode(display=False) as counter:
        work()
    counts = counter.get_flop_counts()["Global"]
    return sum(counts.get(op, 0) for op in (torch.ops.aten.addmm, torch.ops.aten.linear))


def decode(
    generator: Generator, sources: Sequence[str], lengths: list[int], beam: int, fast: bool
) -> list[str]:
    texts = []
    for found in generator.summarize(sources, lengths, beam, fast=fast):
        if isinstance(found, Failure):
            raise SystemExit(found.cause)
        texts += [summary.text for summary in found]
    return texts


def literally(
    generator: Generator, sources: Sequence[str], lengths: list[int], beam: int
) -> list[str]:
    checkpoint = generator.checkpoint
    found = [
        position_aware_beam(checkpoint, checkpoint.vocabulary.source_ids(source), length, beam)
        for source in sources
        for length in lengths
    ]
    return [" ".join("".join(checkpoint.vocabulary.pieces(ids)).split()) for _, ids, _ in found]


def peak_memory(generator: Generator) -> str:
    unit = 1 if sys.platform == "darwin" else 1024
    host = f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB"
    if generator.on_cpu:
        return host
    return f"{host}, and {torch.accelerator.max_memory_allocated() / 1e9:.2f} GB on the GPU"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path, nargs="?", default=DEMO_SENTENCES)
    parser.add_argument("--model", default=STARTER)
    parser.add_argument("--lengths", type=parse_lengths)
    parser.add_argument("--beam", type=int)
    parser.add_argument("--every", type=int, default=1, help="take every n-th line from the first")
    parser.add_argument("--sources", type=int, help="default: 4 on a CPU, 128 on a GPU")
    parser.add_argument("--literal", type=int, default=4, help="how many of them Algorithm 1 gets")
    options = parser.parse_args()

    generator = Generator(options.model)
    lengths = options.lengths or parse_lengths("7-13" if generator.on_cpu else PAPER_LENGTHS)
    beam = options.beam or (5 if generator.on_cpu else 20)
    lines = options.file.read_text().splitlines()[:: options.every]
    sources = (lines * 128)[: options.sources or (4 if generator.on_cpu else 128)]
    few = sources[: options.literal]
    literally(generator, few[:1], [3], 2)  # to warm up
    decode(generator, few, [3], 2, fast=False)
    rate = matrix_rate(generator)
    print(f"{generator.device}, {generator.dtype}, {torch.get_num_threads()} threads")
    print(f"Beam {beam}, lengths {format_lengths(lengths)}; matrix rate {rate / 1e9:,.0f} GFLOP/s")

    expected, seconds = timed(lambda: literally(generator, few, lengths, beam))
    baseline = len(few) / seconds
    print("| Decoder | Sources | A second | Ratio | GFLOP a source | Of the rate | Identical |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    print(f"| Algorithm 1 | {len(few)} | {baseline:.4f} | 1 | | | |", flush=True)
    for name, fast in (("Panch", False), ("Panch, fast", True)):
        work = partial(decode, generator, sources, lengths, beam, fast)
        texts, seconds = timed(work)
        speed, flops = len(sources) / seconds, operations(work)
        same = sum(ours == theirs for ours, theirs in zip(texts, expected, strict=False))
        print(
            f"| {name} | {len(sources)} | {speed:.4f} | {speed / baseline:.1f} "
            f"| {flops / len(sources) / 1e9:,.0f} | {flops / seconds / rate:.0%} "
            f"| {same} of {len(expected)} |",
            flush=True,
        )
    print(f"Peak memory, for all three: {peak_memory(generator)}")


if __name__ == "__main__":
    main()
