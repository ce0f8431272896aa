"""Write the outputs that `panch device` expects. Run it after changing the starter or the guards.

    python -m benchmarks.starter.known_outputs

The paper's search is by the literal Algorithm 1, and the guarded one is in float32 on the CPU.
"""

import json

import torch

from benchmarks.generation import DEMO_SENTENCES
from benchmarks.literal_algorithm import position_aware_beam
from generation.ml.generator.device_check import KNOWN_OUTPUTS
from generation.ml.generator.model import Failure, Generator
from generation.ml.options import GUARDED, PAPER, STARTER

SOURCES, LENGTHS, BEAM = 6, [6, 9], 2


def main() -> None:
    generator = Generator(STARTER, torch.device("cpu"))
    vocabulary = generator.checkpoint.vocabulary
    sources = DEMO_SENTENCES.read_text().splitlines()[:SOURCES]
    literal, guarded = [], []
    for source in map(vocabulary.source_ids, sources):
        for length in LENGTHS:
            score, tokens, _ = position_aware_beam(generator.checkpoint, source, length, BEAM)
            literal.append(("".join(vocabulary.pieces(tokens)).strip(), round(score, 4)))
    for found in generator.summarize(
        sources, LENGTHS, BEAM, search=GUARDED, fast=True, precision="float32"
    ):
        assert not isinstance(found, Failure), found.cause
        guarded += [(summary.text, round(summary.score, 4)) for summary in found]
    known = {"sources": sources, "lengths": LENGTHS, "beam": BEAM, PAPER: literal, GUARDED: guarded}
    KNOWN_OUTPUTS.write_text(json.dumps(known, indent=1) + "\n")


if __name__ == "__main__":
    main()
