"""The model tagger's accuracy on the Hindi and English tokens of ICON 2016, with no source.

    python -m benchmarks.tagger_on_icon FOLDER

FOLDER holds icon2016_facebook.tsv and icon2016_twitter.tsv: a token and its language on each
line, and a blank line after each post. They are test data, so never train on them. Each is split
in two: study errors in the open half only, and leave the closed half to judge a change.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpora.codemix.lexicon import STARTER, Lexicon
from corpora.codemix.model import ModelTagger
from corpora.codemix.tags import Tagger

SEED = 0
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


def halves(posts: list[Post]) -> dict[str, list[Post]]:
    """By text, so that copies of a post stay together."""
    texts = sorted(set(map(text_of, posts)))
    random.Random(SEED).shuffle(texts)
    studied = set(texts[: len(texts) // 2])
    return {
        "open half": [post for post in posts if text_of(post) in studied],
        "closed half": [post for post in posts if text_of(post) not in studied],
    }


def text_of(post: Post) -> str:
    return " ".join(token for token, _ in post)


def guesses(tagger: Tagger, post: Post) -> Iterator[tuple[str, str]]:
    """(truth, guess) for each token. Where Panch cuts it further, its first word answers."""
    tokens = tagger.tag(text_of(post))
    start = 0
    for text, truth in post:
        inside = (t.language for t in tokens if start <= t.start < start + len(text))
        yield truth, next((language for language in inside if language != "other"), "other")
        start += len(text) + 1


def accuracy(counts: Counter[tuple[str, str]], *languages: str) -> str:
    right = sum(counts[language, language] for language in languages)
    total = sum(count for (truth, _), count in counts.items() if truth in languages)
    return f"{right / total:.2%}, {right:,} of {total:,} tokens"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=STARTER)
    options = parser.parse_args()
    tagger = ModelTagger(Lexicon.load(options.model))
    for site in ("facebook", "twitter"):
        posts = list(read_posts(options.folder / f"icon2016_{site}.tsv"))
        for name, part in (halves(posts) | {"whole": posts}).items():
            counts = Counter(pair for post in part for pair in guesses(tagger, post))
            print(f"{site}, {name}: {accuracy(counts, 'en', 'hi')}")
            print(f"  English: {accuracy(counts, 'en')}; Hindi: {accuracy(counts, 'hi')}")


if __name__ == "__main__":
    main()
