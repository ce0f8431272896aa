"""How much a fine-tuned writer gains on the same texts, with paired bootstrap intervals.

    python -m benchmarks.gain tuned.jsonl --over untuned.jsonl
    python -m benchmarks.gain translated.jsonl

With --over, both files are from `panch write` and the measure is ROUGE. Without it, the file is
from `panch translate`, and its chrF stands beside that of copying the English.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from annotation.reports.cells import Coefficient
from annotation.stats.intervals import Estimate, means, of_sums
from generation.ml.metrics import chrf, rouge

Rows = list[dict[str, str]]


def read(file: Path) -> Rows:
    with file.open(encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if "reference" in row]


def rouge_gain(tuned: Rows, untuned: Rows) -> dict[str, list[Estimate]]:
    if [row["id"] for row in tuned] != [row["id"] for row in untuned]:
        raise SystemExit("the two files must hold the same chats in the same order")
    after, before = (
        np.array(
            [
                rouge.scores(row["summary"], row.get("references") or [row["reference"]])
                for row in rows
            ]
        )
        for rows in (tuned, untuned)
    )
    return {"Untuned": means(before), "Tuned": means(after), "Gain": means(after - before)}


def chrf_gain(rows: Rows) -> dict[str, list[Estimate]]:
    references = [[row["reference"]] for row in rows]
    counts = np.hstack(
        [
            np.array(chrf.measure([row[side] for row in rows], references).counts)
            for side in ("source", "output")
        ]
    )

    def statistics(sums: np.ndarray) -> np.ndarray:
        copied, translated = (
            np.array([chrf.pooled(one) for one in half.tolist()]) for half in np.hsplit(sums, 2)
        )
        return np.column_stack([copied, translated, translated - copied])

    # A chat's turns, whose ids are CHAT/TURN, are drawn together.
    _, chats = np.unique([row["id"].partition("/")[0] for row in rows], return_inverse=True)
    by_chat = np.zeros((chats.max() + 1, counts.shape[1]))
    np.add.at(by_chat, chats, counts)
    names = ("Copied", "Translated", "Gain")
    return {name: [one] for name, one in zip(names, of_sums(statistics, by_chat), strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--over", type=Path, help="the untuned model's summaries")
    options = parser.parse_args()
    rows = read(options.file)
    table = rouge_gain(rows, read(options.over)) if options.over else chrf_gain(rows)
    print(f"{len(rows):,} texts,", " / ".join(rouge.VARIANTS) if options.over else "chrF")
    for name, estimates in table.items():
        print(f"{name:<11}", " / ".join(str(Coefficient(one, 1)) for one in estimates))


if __name__ == "__main__":
    main()
