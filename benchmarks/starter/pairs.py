"""Write the starter's training pairs, as JSON Lines.

    python -m benchmarks.starter.pairs FOLDER > pairs.jsonl

FOLDER holds wikinews.jsonl and congress.jsonl.gz, which the starter's model card describes.
"""

import argparse
import json
import random
import re
from pathlib import Path

from corpora.formats.files import InputFile
from corpora.formats.sources import read_pairs
from generation.ml.generator.wording import FUNCTION_WORDS, lemma

Pair = tuple[str, str]

WRITTEN = ("denials.txt", "news.txt")
MAX_WORDS = 12
# There are thousands, and they are all alike.
CONGRESS_PAIRS = 120


def written(name: str) -> list[Pair]:
    """A line holds a sentence and its headlines, with | between them."""
    lines = Path(__file__).with_name(name).read_text().splitlines()
    rows = [line.split("|") for line in lines if not line.startswith("#")]
    return [(source, headline) for source, *headlines in rows for headline in headlines]


def keeps_to_its_source(pair: Pair) -> bool:
    """It adds no name or number, and at most one other word."""
    source, headline = (re.findall(r"\w+", text) for text in pair)
    known = {lemma(word) for word in source} | FUNCTION_WORDS
    added = [word for word in headline if lemma(word) not in known]
    return len(headline) <= MAX_WORDS and len(added) <= 1 and all(map(str.islower, added))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    wikinews, congress = (
        list(filter(keeps_to_its_source, read_pairs(InputFile(folder / name))[0]))
        for name in ("wikinews.jsonl", "congress.jsonl.gz")
    )
    pairs = [pair for name in WRITTEN for pair in written(name)]
    for source, summary in [*pairs, *wikinews, *random.Random(0).sample(congress, CONGRESS_PAIRS)]:
        print(json.dumps({"source": source, "summary": summary}))


if __name__ == "__main__":
    main()
