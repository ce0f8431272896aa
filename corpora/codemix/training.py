"""Train the model tagger without labelled tokens: a word in the English source is English."""

import csv
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil, log1p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from corpora.codemix.chat_spelling import respellings, respelt
from corpora.codemix.forms import Source
from corpora.codemix.lexicon import BUCKETS, USUALLY_KEPT, Lexicon, ngrams
from corpora.codemix.tokens import words
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from corpora.formats.rows import FileError

# Only these are read, because their licences let the weights be shared. top_dev.tsv is held out.
PAIR_FILES = ("top_train.tsv", "top_test.tsv.gz")
HINDI_FILE = "hindi_words.txt"
DICTIONARY_SAMPLE = 60_000
STEPS, LEARNING_RATE, PENALTY = 120, 0.25, 2.0
STRAY_USES = 2
KEPT_PRIOR = 3  # the weight of USUALLY_KEPT as a prior, in occurrences
# Words that are used this often lend their evidence to their chat spellings.
COMMON_USES = 5
LONGEST_CHANCE_WORD = 3  # nearly any three letters are in the dictionary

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
    # The Hindi list (lyrics) has English words and the dictionary Hindi ones: skip the overlap.
    in_both = listed & dictionary
    rng = random.Random(seed)
    rare_hindi = sorted(listed - in_both - set(english))
    rare_english = sorted(dictionary - in_both - set(hindi))
    rng.shuffle(rare_english)
    rare_english = rare_english[: min(DICTIONARY_SAMPLE, 3 * len(rare_hindi))]
    examples = [
        *_examples(dict.fromkeys(rare_hindi, 1.0) | _weigh(hindi), "hi", rng),
        *_examples(dict.fromkeys(rare_english, 0.4) | _weigh(english), "en", rng),
    ]
    evidence = dict.fromkeys(sorted(in_both), 0.0) | _lent_evidence(hindi, english, dictionary)
    evidence |= {word: 1 + log1p(n) for word, n in english.items()}
    evidence |= {word: -log1p(n) for word, n in hindi.items()}
    rates = {
        word: min(1.0, (kept[word] + KEPT_PRIOR * USUALLY_KEPT) / (n + KEPT_PRIOR))
        for word, n in in_source.items()
    }
    return Lexicon(_regress(examples), evidence, rates)


def _lines(path: Path) -> list[str]:
    try:
        return InputFile(path, encoding="utf-8").lines()
    except FileError as error:
        raise Refusal(f"{path}: {error}") from error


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


def _examples(weights: Mapping[str, float], language: str, rng: random.Random) -> Iterator[Example]:
    for word, weight in weights.items():
        yield word, language == "en", weight
        # A common word is respelt more often, since chat mostly shortens those.
        for form in sorted({respelt(word, language, rng) for _ in range(ceil(2 * weight))}):
            if form != word and len(form) > 2:
                yield form, language == "en", min(weight, 1.0) / 2


def _lent_evidence(
    hindi: Mapping[str, int], english: Mapping[str, int], dictionary: set[str]
) -> dict[str, float]:
    """For the chat spellings of common words. One that both languages lead to is left near 0."""
    uses = {"hi": Counter[str](), "en": Counter[str]()}
    for language, counts in (("hi", hindi), ("en", english)):
        for word in (word for word, count in counts.items() if count >= COMMON_USES):
            uses[language].update(dict.fromkeys(respellings(word, language), counts[word]))
    return {
        form: (log1p(uses["en"][form]) - log1p(uses["hi"][form])) / 2
        for form in sorted(uses["hi"] | uses["en"])
        if len(form) > 1 and (len(form) <= LONGEST_CHANCE_WORD or form not in dictionary)
    }


def _regress(examples: Sequence[Example]) -> NDArray[np.float32]:
    """Logistic regression with an L2 penalty, by full-batch AdaGrad."""
    from scipy import sparse, special  # here, since it would slow the start of `panch train`

    runs = [ngrams(word) for word, _, _ in examples]
    rows = np.repeat(np.arange(len(runs)), list(map(len, runs)))
    features = sparse.csr_array(
        (np.ones(len(rows)), (rows, np.concatenate(runs))), shape=(len(runs), BUCKETS)
    )
    targets, importance = np.array([example[1:] for example in examples]).T
    weights, squares = np.zeros(BUCKETS), np.ones(BUCKETS)
    for _ in range(STEPS):
        errors = (special.expit(features @ weights) - targets) * importance
        gradient = errors @ features + PENALTY * weights
        squares += gradient**2
        weights -= LEARNING_RATE * gradient / np.sqrt(squares)
    return weights.astype(np.float32)
