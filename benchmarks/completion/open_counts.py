"""Write the counts from which Hindi words are completed before a team has translated anything.

    python -m benchmarks.completion.open_counts FOLDER

FOLDER holds top_train.tsv and top_test.tsv.gz, from Google's Hinglish-TOP (Apache-2.0).
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from corpora.codemix.completion import counts
from corpora.codemix.training import PAIR_FILES, read_pairs

FEWEST_WORDS, FEWEST_PAIRS, FEWEST_TURNS, LEAST_GAIN = 2, 5, 3, 0.1


def above(row: dict[str, float], least: float) -> dict[str, float]:
    return {word: value for word, value in row.items() if value >= least}


def tables_of(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    found = counts.Counts()
    for english, text in pairs:
        found.add(sorted(set(counts.words_of(english))), text)
    tables = found.tables()
    return {
        "words": above(tables["words"], FEWEST_WORDS),
        "after": {
            w: row for w, every in tables["after"].items() if (row := above(every, FEWEST_PAIRS))
        },
        "translations": {
            word: above(row, LEAST_GAIN)
            for word, row in tables["translations"].items()
            if found.turns[word] >= FEWEST_TURNS
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    kept = tables_of(pair for name in PAIR_FILES for pair in read_pairs(folder / name))
    counts.HINDI.write_text(json.dumps(kept, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
