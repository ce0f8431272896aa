"""The model tagger's accuracy on the Hindi and English tokens of ICON 2016, with no source.

    python -m benchmarks.tagger_on_icon FOLDER

FOLDER holds icon2016_facebook.tsv and icon2016_twitter.tsv: a token and its language on each
line, and a blank line after each post. They are test data, so choose no setting by them.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpora.codemix.lexicon import STARTER, Lexicon
from corpora.codemix.model import ModelTagger
from corpora.codemix.tags import Tagger

Post = list[tuple[str, str]]


def read_posts(path: Path) -> Iterator[Post]:
    post: Post = []
    for line in [*path.read_text(encoding="utf-8").split("\n"), ""]:
        if "\t" in line.strip():
            token, language, *_ = line.split("\t")
            post.append((token, language))
        elif post:
            yield post
            post = []


def guesses(tagger: Tagger, post: Post) -> Iterator[tuple[str, str]]:
    """(truth, guess) for each token. Where Panch cuts it further, its first word answers."""
    tokens = tagger.tag(" ".join(token for token, _ in post))
    start = 0
    for text, truth in post:
        inside = (t.language for t in tokens if start <= t.start < start + len(text))
        yield truth, next((language for language in inside if language != "other"), "other")
        start += len(text) + 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=STARTER)
    options = parser.parse_args()
    tagger = ModelTagger(Lexicon.load(options.model))
    for site in ("facebook", "twitter"):
        posts = read_posts(options.folder / f"icon2016_{site}.tsv")
        counts = Counter(
            pair for post in posts for pair in guesses(tagger, post) if pair[0] in ("en", "hi")
        )
        right = counts["en", "en"] + counts["hi", "hi"]
        print(f"{site}: {100 * right / counts.total():.1f}% of {counts.total():,} tokens")
        for (truth, guess), count in sorted(counts.items()):
            print(f"  {truth} tagged {guess}: {count:,}")


if __name__ == "__main__":
    main()
