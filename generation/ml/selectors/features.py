"""The quality selector's features. There are only five, so that few labels can fit them."""

import math
import re

from generation.ml.selectors.english import FUNCTION_WORDS

Features = dict[str, float]

MEANINGS = {
    "entailment": "Log odds that the source entails it",
    "likelihood": "A summariser’s mean log probability of its tokens",
    "length": "Log of its number of words",
    "coverage": "Share of the source’s content words that it holds, early ones counting more",
    "novelty": "Share of its content words that the source lacks",
}
NAMES = tuple(MEANINGS)


def features_of(source: str, text: str, *, entailment: float, likelihood: float) -> Features:
    own = content_words(text)
    # News puts the main event first.
    weights = {
        word: 1 / math.sqrt(1 + place / 3)
        for place, word in enumerate(dict.fromkeys(content_words(source)))
    }
    found = {
        "entailment": entailment,
        "likelihood": likelihood,
        "length": math.log(max(1, len(text.split()))),
        "coverage": sum(w for word, w in weights.items() if word in own)
        / (sum(weights.values()) or 1),
        "novelty": sum(word not in weights for word in own) / max(1, len(own)),
    }
    return {name: round(float(value), 4) for name, value in found.items()}


def content_words(text: str) -> list[str]:
    import snowballstemmer  # here, since most processes never need its memory

    words = [word for word in re.findall(r"\w+", text.casefold()) if word not in FUNCTION_WORDS]
    return list(snowballstemmer.stemmer("english").stemWords(words))
