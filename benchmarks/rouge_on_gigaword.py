"""A generator's ROUGE on a sample of the Gigaword test set, by length and by the best-length rule.

    python benchmarks/rouge_on_gigaword.py FOLDER --beam 3

FOLDER holds gigaword_test.source, .target and .predicted_length, one pair a line, from the
paper's repository (ucfnlp/varying-length-summ).
"""

import argparse
import time
from pathlib import Path

from generation.ml.generator import Failure, Generator, Summary
from generation.ml.options import PAPER_LENGTHS, STARTER, parse_lengths
from generation.ml.rouge import mean_rouge, signature

REWARD_PER_TOKEN = 2.0


def best_length(summaries: list[Summary], predicted: int) -> Summary:
    """The paper's Eq. 4."""
    return max(summaries, key=lambda s: s.score + REWARD_PER_TOKEN * min(s.length, predicted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default=STARTER)
    parser.add_argument("--lengths", type=parse_lengths, default=PAPER_LENGTHS)
    parser.add_argument("--beam", type=int)
    parser.add_argument("--every", type=int, default=20, help="take every n-th pair from the first")
    options = parser.parse_args()
    sources, references, predicted = (
        (options.folder / f"gigaword_test.{part}").read_text().splitlines()[:: options.every]
        for part in ("source", "target", "predicted_length")
    )

    generator = Generator(options.model)
    beam = options.beam or generator.default_beam
    size = generator.batch_size(options.lengths, beam)
    began, sets = time.monotonic(), []
    for start in range(0, len(sources), size):
        for result in generator.summarize(sources[start : start + size], options.lengths, beam):
            if isinstance(result, Failure):
                raise SystemExit(result.cause)
            sets.append(result)
    seconds = (time.monotonic() - began) / len(sources)

    picks = {f"L = {n}": [own[i] for own in sets] for i, n in enumerate(options.lengths)}
    picks["best length"] = [
        best_length(*both) for both in zip(sets, map(int, predicted), strict=True)
    ]
    print(f"{len(sources)} pairs, beam {beam}, {generator.device}, {seconds:.1f} s a source")
    for name, summaries in picks.items():
        scores = mean_rouge([summary.text for summary in summaries], references)
        print(f"{name:<12}", " / ".join(f"{score:.2f}" for score in scores.values()))
    print(signature())


if __name__ == "__main__":
    main()
