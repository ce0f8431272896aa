"""Count what earlier translations say about the words that a chat may need."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from heapq import nlargest
from itertools import pairwise
from pathlib import Path
from typing import Any

import regex

from corpora.codemix.languages import HINGLISH, Language

# As in static/js/translation/completion_ranking.js.
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?")
HINDI = Path(__file__).with_name("hindi.json")
MAX_WORDS, MAX_PAIRS, TRANSLATIONS_PER_WORD = 4000, 5000, 8
# A person spells more like themselves than like the team.
OWN_WEIGHT = 3
START = ""  # what stands before a turn's first word

Table = dict[str, dict[str, float]]


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


@dataclass
class Counts:
    words: Counter[str] = field(default_factory=Counter)
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    # Turns whose English has a word, and the words of their translations.
    turns: Counter[str] = field(default_factory=Counter)
    beside: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, english: Iterable[str], text: str, weight: int = 1) -> None:
        """`english` are those words of the turn's source whose translations are wanted."""
        words = words_of(text)
        for pair in pairwise([START, *words]):
            self.pairs[pair] += weight
            self.words[pair[1]] += weight
        distinct = dict.fromkeys(words, weight)
        for source in english:
            self.turns[source] += weight
            self.beside[source].update(distinct)

    def tables(self) -> dict[str, Any]:
        """The commonest words and pairs, and each English word's likeliest translations."""
        after: Table = defaultdict(dict)
        for (before, word), count in self.pairs.most_common(MAX_PAIRS):
            after[before][word] = count
        turns = sum(after[START].values()) or 1
        return {
            "words": dict(self.words.most_common(MAX_WORDS)),
            "after": after,
            "turns": dict(self.turns),
            "translations": {source: self._translations(source, turns) for source in self.turns},
        }

    def _translations(self, source: str, all_turns: float) -> dict[str, float]:
        """How much likelier each word is in a turn that has the source than in any turn."""
        gains = (
            (round(count / (self.turns[source] + 1) - self.words[word] / all_turns, 2), word)
            for word, count in self.beside[source].items()
        )
        return {word: gain for gain, word in nlargest(TRANSLATIONS_PER_WORD, gains) if gain > 0}


def for_chat(
    english: set[str], earlier: Iterable[tuple[str, str, bool]], language: Language = HINGLISH
) -> dict[str, Any]:
    """`earlier` has each turn's English, its translation, and whether this translator wrote it."""
    counts = Counts()
    for source, text, is_own in earlier:
        counts.add(english.intersection(words_of(source)), text, OWN_WEIGHT if is_own else 1)
    hindi = _hindi() if language.is_hinglish else Counts().tables()
    translations = {word: hindi["translations"].get(word, {}) for word in sorted(english)}
    return {"team": counts.tables(), "open": hindi | {"translations": translations}}


@cache
def _hindi() -> dict[str, Table]:
    return json.loads(HINDI.read_text())  # type: ignore[no-any-return]
