"""Panch's decoder against the literal Algorithm 1, with the same weights and sources.

    python benchmarks/generation.py FILE [--every 20] [--sources 4] [--literal 4]

FILE has one sentence a line. Without it, the demo's sentences are used. The defaults are beam 5
and lengths 7 to 13 on a CPU, and the paper's beam 20 and lengths 7 to 16 on a GPU. It needs no
database or Django.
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

from benchmarks.literal_algorithm import position_aware_beam
from generation.ml.generator.model import Generator
from generation.ml.options import (
    GUARDED,
    PAPER,
    PAPER_LENGTHS,
    STARTER,
    format_lengths,
    parse_lengths,
)

Result = TypeVar("Result")

DEMO_SENTENCES = Path(__file__).parents[1] / "panch" / "demo" / "sentences.txt"


def timed(work: Callable[[], Result], clock: Callable[[], float]) -> tuple[Result, float]:
    """The work ends by reading its result, so a GPU has finished too."""
    began = clock()
    return work(), clock() - began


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
    parser.add_argument("--cpu-time", action="store_true", help="for one thread of a busy machine")
    options = parser.parse_args()

    generator = Generator(options.model)
    lengths = options.lengths or parse_lengths("7-13" if generator.on_cpu else PAPER_LENGTHS)
    beam = options.beam or (5 if generator.on_cpu else 20)
    lines = options.file.read_text().splitlines()[:: options.every]
    sources = (lines * 128)[: options.sources or (4 if generator.on_cpu else 128)]
    few = sources[: options.literal]
    clock = time.process_time if options.cpu_time else time.perf_counter
    literally(generator, few[:1], [3], 2)  # to warm up
    generator.summarize_all(few, [3], 2, search=GUARDED, fast=True)
    print(f"{generator.device}, {generator.precision}, {torch.get_num_threads()} threads")
    print(f"Beam {beam}, lengths {format_lengths(lengths)}")
    print(f"The fast mode is in {generator.precision_for(fast=True)}")

    expected, seconds = timed(lambda: literally(generator, few, lengths, beam), clock)
    baseline = len(few) / seconds
    print("| Decoder | Sources | A second | Ratio | Identical |")
    print("|---|--:|--:|--:|--:|")
    print(f"| Algorithm 1 | {len(few)} | {baseline:.4f} | 1 | |", flush=True)
    for search, fast in ((PAPER, False), (PAPER, True), (GUARDED, True)):
        work = partial(generator.summarize_all, sources, lengths, beam, search=search, fast=fast)
        sets, seconds = timed(work, clock)
        texts, speed = [summary.text for own in sets for summary in own], len(sources) / seconds
        same = sum(ours == theirs for ours, theirs in zip(texts, expected, strict=False))
        print(
            f"| {search}, {'fast' if fast else 'exact'} | {len(sources)} | {speed:.4f} "
            f"| {speed / baseline:.1f} | {same} of {len(expected)} |",
            flush=True,
        )
    print(f"Peak memory, for all four: {peak_memory(generator)}")


if __name__ == "__main__":
    main()
