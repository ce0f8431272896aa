"""Train the model tagger. No token is labelled by anyone: the parallel source gives the labels."""

import csv
import gzip
import random
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log1p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from corpora.codemix.forms import Source
from corpora.codemix.lexicon import BUCKETS, USUALLY_KEPT, Lexicon, ngrams
from corpora.codemix.tokens import words
from corpora.errors import Refusal

# Only these are read, because their licences let the weights be shared. top_dev.tsv is held out.
PAIR_FILES = ("top_train.tsv", "top_test.tsv.gz")
HINDI_FILE = "hindi_words.txt"
DICTIONARY_SAMPLE = 60_000
STEPS, LEARNING_RATE, PENALTY = 120, 0.25, 2.0
STRAY_USES = 2
KEPT_PRIOR = 3  # sightings that the usual rate is worth
# Chat respells words, so each training word also appears with some of these changes.
RESPELLINGS = {
    "hi": (("aa", "a"), ("ee|ii", "i"), ("oo|uu", "u"), ("v", "w"), (r"(?<=\w)a(?=\w)", "")),
    "en": (("ing$", "in"), (r"(?<=\w)[aeiou](?=\w)", ""), (r"(\w)\1", r"\1"), ("e$", "")),
}

Pair = tuple[str, str]  # English, Hinglish
Example = tuple[str, bool, float]  # word, whether it is English, weight


def read_pairs(path: Path) -> list[Pair]:
    rows = csv.DictReader(_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if not {"en_query", "cs_query"} <= set(rows.fieldnames or ()):
        raise Refusal(f"{path}: it needs the columns en_query and cs_query")
    return [(row["en_query"], row["cs_query"]) for row in rows]


def train(folder: Path, *, seed: int = 0, report: Callable[[str], None] = print) -> Lexicon:
    pairs = [pair for name in PAIR_FILES for pair in read_pairs(folder / name)]
    listed = set(words("\n".join(_lines(folder / HINDI_FILE))))
    if not pairs or not listed:
        raise Refusal(f"{folder}: training needs both translations and Hindi words")
    report(f"Training on {len(pairs):,} translations and {len(listed):,} Hindi words")
    in_source, kept, hindi = _count(pairs)
    entries = DefaultDictionaryFactory().get_dictionary("en")
    dictionary = {word for word in entries if word.isalpha() and word.islower()}

    # A word missing from its source may be English that the translator brought in.
    only_english = dictionary - listed
    hindi = Counter(
        {w: n for w, n in hindi.items() if n > in_source[w] + STRAY_USES * (w in only_english)}
    )
    english = Counter({word: n for word, n in in_source.items() if word not in hindi})
    # Lyrics hold English words and the dictionary holds Hindi ones, so neither speaks for those.
    disputed = listed & dictionary
    chance = random.Random(seed)
    rare_hindi = sorted(listed - disputed - set(english))
    rare_english = sorted(dictionary - disputed - set(hindi))
    chance.shuffle(rare_english)
    rare_english = rare_english[: min(DICTIONARY_SAMPLE, 3 * len(rare_hindi))]
    examples = [
        *_examples(dict.fromkeys(rare_hindi, 1.0) | _weigh(hindi), "hi", chance),
        *_examples(dict.fromkeys(rare_english, 0.4) | _weigh(english), "en", chance),
    ]
    evidence = dict.fromkeys(sorted(disputed), 0.0)
    evidence |= {word: 1 + log1p(n) for word, n in english.items()}
    evidence |= {word: -log1p(n) for word, n in hindi.items()}
    rates = {
        word: min(1.0, (kept[word] + KEPT_PRIOR * USUALLY_KEPT) / (n + KEPT_PRIOR))
        for word, n in in_source.items()
    }
    return Lexicon(_regress(examples), evidence, rates)


def _lines(path: Path) -> list[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as stream:
            return list(stream)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise Refusal(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _count(pairs: Sequence[Pair]) -> tuple[Counter[str], Counter[str], Counter[str]]:
    """Words of the sources; words of the translations that their source has; and the rest."""
    in_source, kept, rest = Counter[str](), Counter[str](), Counter[str]()
    for english, hinglish in pairs:
        source = Source(english)
        in_source.update(source.in_order)
        for word in words(hinglish):
            (kept if source.match(word) else rest)[word] += 1
    return in_source, kept, rest


def _weigh(counts: Mapping[str, int]) -> dict[str, float]:
    return {word: 1 + log1p(count) for word, count in counts.items()}


def _examples(
    weights: Mapping[str, float], language: str, chance: random.Random
) -> Iterator[Example]:
    for word, weight in weights.items():
        yield word, language == "en", weight
        respelt = word
        for pattern, replacement in RESPELLINGS[language]:
            if chance.random() < 0.5:
                respelt = re.sub(pattern, replacement, respelt)
        if respelt != word and len(respelt) > 2:
            yield respelt, language == "en", weight / 2


def _regress(examples: Sequence[Example]) -> NDArray[np.float32]:
    """Logistic regression with an L2 penalty, by full-batch AdaGrad."""
    features = [np.array(ngrams(word), dtype=np.intp) for word, _, _ in examples]
    sizes = np.array([len(row) for row in features])
    columns, starts = np.concatenate(features), np.cumsum(sizes) - sizes
    targets = np.array([is_english for _, is_english, _ in examples])
    importance = np.array([weight for _, _, weight in examples])
    weights, squares = np.zeros(BUCKETS), np.ones(BUCKETS)
    for _ in range(STEPS):
        chances = (1 + np.tanh(np.add.reduceat(weights[columns], starts) / 2)) / 2
        errors = np.repeat((chances - targets) * importance, sizes)
        gradient = np.bincount(columns, errors, BUCKETS) + PENALTY * weights
        squares += gradient**2
        weights -= LEARNING_RATE * gradient / np.sqrt(squares)
    return weights.astype(np.float32)
