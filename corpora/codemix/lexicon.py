"""The model tagger's odds for a word out of context, from character n-grams and counts."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import simplemma
from numpy.typing import NDArray

from corpora.codemix import chat_spelling
from corpora.codemix.chat_words import ADDED_IN_VERSION_2, HOMOGRAPHS, SHORTHAND
from corpora.errors import Refusal

STARTER = Path(__file__).parent / "starter"
FILE_NAME = "tagger.npz"
VERSION = 2
BUCKETS = 2**18
LONGEST_NGRAM = 5
LONGEST_WORD = 40
SPELLING_LIMIT = 5.0  # caps the log odds from spelling, so that the source can overrule them
IN_DICTIONARY, NOT_IN_DICTIONARY = 3.0, -0.5
SOUNDED_DIGIT_ODDS = 3.0  # for a word such as l8r
USUALLY_KEPT = 0.6
STRETCHED = re.compile(r"(.)\1{2,}")


def ngrams(word: str) -> list[int]:
    """The hash bucket of each run of letters, and of the whole word."""
    padded = f"^{word[:LONGEST_WORD]}$".encode()
    runs = [
        padded[at : at + size]
        for size in range(1, LONGEST_NGRAM + 1)
        for at in range(len(padded) - size + 1)
    ]
    return [zlib.crc32(run) % BUCKETS for run in (*runs, b"=" + padded)]


@dataclass(frozen=True, eq=False)
class Lexicon:
    weights: NDArray[np.float32]
    # For words seen in training: log odds to add to those from spelling.
    evidence: Mapping[str, float]
    # For English words: how often translators keep them. Nouns nearly always, "the" hardly ever.
    kept: Mapping[str, float]
    # A folder is tagged by the rules of the version that trained it, so that its tags never change.
    version: int = VERSION

    @property
    def has_chat_rules(self) -> bool:
        return self.version >= 2

    def odds(self, word: str) -> float:
        """The log odds that a plain word is English."""
        if not self.has_chat_rules:
            return self._odds_as_spelt(word)
        word = chat_spelling.standard(word)
        if chat_spelling.SOUNDED_DIGIT.fullmatch(word):
            return SOUNDED_DIGIT_ODDS
        # The last letter is often doubled, as in plzz and nahii.
        single = chat_spelling.DOUBLED_END.sub(r"\1", word)
        if single != word and not self._is_known(word) and self._is_known(single):
            word = single
        if word in ADDED_IN_VERSION_2:
            return ADDED_IN_VERSION_2[word]
        return self._odds_as_spelt(word)

    def _is_known(self, word: str) -> bool:
        is_listed = word in HOMOGRAPHS or word in SHORTHAND or word in ADDED_IN_VERSION_2
        return is_listed or bool(self.evidence.get(word))

    def _odds_as_spelt(self, word: str) -> float:
        if STRETCHED.search(word):  # sooo, yaaaar, coool: take the more confident shortening
            return max((self.odds(STRETCHED.sub(to, word)) for to in (r"\1", r"\1\1")), key=abs)
        if word in HOMOGRAPHS or word in SHORTHAND:
            return HOMOGRAPHS.get(word, SHORTHAND.get(word, 0.0))
        spelling = max(-SPELLING_LIMIT, min(SPELLING_LIMIT, self.weights[ngrams(word)].sum()))
        if word in self.evidence:
            return float(spelling) + self.evidence[word]
        if not simplemma.is_known(word.partition("'")[0], lang="en"):
            return float(spelling) + NOT_IN_DICTIONARY
        # Nearly any three letters are in the dictionary.
        return float(spelling) + IN_DICTIONARY * (1 if len(word) > 3 else 1 / 3)

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / FILE_NAME,
            version=self.version,
            weights=self.weights.astype(np.float16),
            evidence_words=np.array(list(self.evidence), dtype=str),
            evidence=np.array(list(self.evidence.values()), dtype=np.float16),
            kept_words=np.array(list(self.kept), dtype=str),
            kept=np.array(list(self.kept.values()), dtype=np.float16),
        )

    @classmethod
    def load(cls, folder: Path = STARTER) -> "Lexicon":
        try:
            with np.load(folder / FILE_NAME, allow_pickle=False) as arrays:
                evidence, kept = (
                    dict(zip(arrays[f"{name}_words"].tolist(), arrays[name].tolist(), strict=True))
                    for name in ("evidence", "kept")
                )
                weights = arrays["weights"].astype(np.float32).reshape(BUCKETS)
                version = int(arrays["version"].item()) if "version" in arrays else 1
        except (OSError, EOFError, ValueError, KeyError, BadZipFile, zlib.error) as error:
            raise Refusal(
                f"{folder} holds no usable {FILE_NAME}; `panch train tagger` writes one"
            ) from error
        if version > VERSION:
            raise Refusal(f"{folder} was trained by a newer Panch; upgrade, or train it again")
        return cls(weights, evidence, kept, version)
