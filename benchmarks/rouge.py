"""A generator's ROUGE on a sample of a test set, by length and by the best-length rule.

    python -m benchmarks.rouge gigaword_test.source --every 4
    python -m benchmarks.rouge newsroom_sample.jsonl --every 4 --search paper --fast

Beside a .source file lie its .target and .predicted_length, as in the paper's repository
(ucfnlp/varying-length-summ). For any other file of pairs, the summariser predicts the lengths.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from annotation.reports.cells import Coefficient
from annotation.stats.intervals import means
from benchmarks import decoding
from corpora.formats.files import InputFile
from corpora.formats.sources import read_pairs
from generation.ml.metrics import rouge
from generation.ml.options import SUMMARISER
from generation.ml.selectors import lengths, summariser
from panch.management import arguments


def read(file: Path, every: int, model: str) -> tuple[list[str], list[str], list[int]]:
    """Sources, references and predicted lengths."""
    if file.suffix == ".source":
        endings = (".source", ".target", ".predicted_length")
        columns = [file.with_suffix(ending).read_text().splitlines()[::every] for ending in endings]
        return columns[0], columns[1], list(map(int, columns[2]))
    sources, references = map(list, zip(*read_pairs(InputFile(file))[0][::every], strict=True))
    return sources, references, summariser.predicted_lengths(SUMMARISER, model, sources)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    arguments.add_generator(parser)
    parser.add_argument("--every", type=int, default=20, help="take every n-th pair from the first")
    parser.add_argument("--out", type=Path, help="keep the candidates, as `panch summarize` does")
    parser.add_argument("--against", type=Path, help="another run's --out, for paired differences")
    options = parser.parse_args()
    sources, references, predicted = read(options.file, options.every, options.model)

    sets = [list(map(asdict, own)) for own in decoding.as_asked(sources, options)]
    if options.out:
        rows = zip(sources, references, sets, strict=True)
        lines = (json.dumps({"source": s, "summary": r, "candidates": c}) for s, r, c in rows)
        options.out.write_text("\n".join(lines) + "\n")

    def by_row(sets: list[list[dict[str, Any]]]) -> dict[str, np.ndarray]:
        """Each is [sources, ROUGE variants]."""
        scores = np.array(
            [
                [rouge.scores(summary["text"], [reference]) for summary in own]
                for own, reference in zip(sets, references, strict=True)
            ]
        )
        best = [
            lengths.by_reward([summary["score"] for summary in own], options.lengths, length)
            for own, length in zip(sets, predicted, strict=True)
        ]
        return {
            **{f"L = {length}": scores[:, at] for at, length in enumerate(options.lengths)},
            "Average": scores.mean(axis=1),
            "Best length": scores[np.arange(len(sets)), best],
            "Oracle": scores.max(axis=1),
        }

    table = by_row(sets)
    if options.against:
        kept = map(json.loads, options.against.read_text().splitlines())
        theirs = {row["source"]: row["candidates"] for row in kept}
        other = by_row([[c for c in theirs[s] if c["length"] in options.lengths] for s in sources])
        table |= {f"{name} gain": table[name] - other[name] for name in ("Average", "Best length")}
    for name, scores in table.items():
        print(f"{name:<17}", " / ".join(str(Coefficient(mean, 2)) for mean in means(scores)))
    print(rouge.signature())


if __name__ == "__main__":
    main()
