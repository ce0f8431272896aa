"""The model tagger: each word's own odds, then the source's evidence, then its clause.

A clause is Hindi or English, and a two-state hidden Markov model follows which. A Hindi clause
takes in English nouns freely and English function words rarely. So in `office me party hai`,
`me` is Hindi although both its neighbours are English.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import exp
from typing import NamedTuple

import regex

from corpora.codemix.chat_words import (
    ENGLISH_AS_STEMS,
    ENGLISH_WHEN_FIRST,
    HINDI_BEFORE_THE,
    HINDI_WHEN_LAST,
    HOMOGRAPHS,
    LIGHT_VERBS,
)
from corpora.codemix.forms import CACHED_WORDS, Source
from corpora.codemix.lexicon import USUALLY_KEPT, Lexicon
from corpora.codemix.names import entity_types
from corpora.codemix.tags import Entity, Token
from corpora.codemix.tokens import RawToken, tokenise

# Log odds of English to add, by whether and how the source has the word.
IN_SOURCE, NOT_IN_SOURCE = 7.0, -2.0
HOMOGRAPH_IN_PHRASE, HOMOGRAPH_ALONE = 4.0, 0.0
AT_EDGE = 4.0  # log odds that opening or closing a clause adds, for a few words
IN_PATTERN = 4.0  # the same for a word's neighbours and capitals
LONGEST_ABBREVIATION = 3
# Chances that the clause's language changes between two words.
CHANGE, CHANGE_AT_PUNCTUATION = 0.04, 0.25
HINDI_IN_ENGLISH_CLAUSE = 0.03
HINDI_IN_HINDI_CLAUSE = 0.7
DEVANAGARI = regex.compile(r"\p{Devanagari}")
PAUSE = regex.compile(r"[.,;:!?…।\p{Extended_Pictographic}]")
LATIN = regex.compile(r"\p{Latin}")
NO_WORD = RawToken("", 0, 0, "")


class Observation(NamedTuple):
    """What the hidden Markov model knows of one word, apart from its neighbours."""

    english: float  # how many times likelier English makes this word than Hindi does
    kept: float  # how often translators leave this word in English
    change: float  # the chance that a clause in the other language begins here

    def in_hindi_clause(self) -> tuple[float, float]:
        """Its likelihood as Hindi, and as English."""
        return HINDI_IN_HINDI_CLAUSE, self.kept * self.english

    def in_english_clause(self) -> tuple[float, float]:
        return HINDI_IN_ENGLISH_CLAUSE, self.english


class ModelTagger:
    name = "model"

    def __init__(self, lexicon: Lexicon) -> None:
        self._kept, self._has_chat_rules = lexicon.kept, lexicon.has_chat_rules
        self._odds = lru_cache(maxsize=CACHED_WORDS)(lexicon.odds)

    def tag(self, text: str, source: str = "", entities: Sequence[Entity] = ()) -> list[Token]:
        pieces = tokenise(text)
        types = entity_types(pieces, source, entities)
        places = [
            at
            for at, piece in enumerate(pieces)
            if not types[at] and (LATIN.match(piece.word) or DEVANAGARI.match(piece.word))
        ]
        own = [pieces[at].word for at in places]
        observations = [
            self._observe(pieces, at, evidence)
            for at, evidence in zip(places, _source_evidence(own, source), strict=True)
        ]
        found = dict(zip(places, _decode(observations), strict=True))
        return [
            Token(piece.text, piece.start, piece.end, found.get(at, "other"), types[at])
            for at, piece in enumerate(pieces)
        ]

    def _observe(self, pieces: Sequence[RawToken], at: int, evidence: float) -> Observation:
        word = pieces[at].word
        opens = at == 0 or _is_clause_boundary(pieces[at - 1])
        closes = at + 1 == len(pieces) or _is_clause_boundary(pieces[at + 1])
        unstretched = word.rstrip(word[-1]) + word[-1] if self._has_chat_rules else word
        if opens and unstretched in ENGLISH_WHEN_FIRST:
            word = unstretched  # hiii
            evidence += AT_EDGE
        elif closes and word in HINDI_WHEN_LAST:
            evidence -= AT_EDGE
        elif self._has_chat_rules and (word in HOMOGRAPHS or len(word) <= LONGEST_ABBREVIATION):
            evidence += _neighbours_evidence(pieces, at)
        return Observation(
            0.0 if DEVANAGARI.match(word) else exp(self._odds(word) + evidence),
            self._kept.get(word, USUALLY_KEPT),
            CHANGE_AT_PUNCTUATION if opens else CHANGE,
        )


def _neighbours_evidence(pieces: Sequence[RawToken], at: int) -> float:
    """What the words on either side say of a homograph or a short word."""
    own = pieces[at]
    before, after = (pieces[n] if 0 <= n < len(pieces) else NO_WORD for n in (at - 1, at + 1))
    if own.word in ENGLISH_AS_STEMS and after.word in LIGHT_VERBS:  # use kar, pass ho
        return IN_PATTERN
    if own.word == "the" and before.word in HINDI_BEFORE_THE:  # rahe the
        return -IN_PATTERN
    # Capitals among small letters mark an abbreviation, such as US.
    is_set_off = _is_in_capitals(own) and not (_is_in_capitals(before) or _is_in_capitals(after))
    return IN_PATTERN if is_set_off and len(own.word) <= LONGEST_ABBREVIATION else 0.0


def _is_in_capitals(piece: RawToken) -> bool:
    return len(piece.word) > 1 and piece.text.isupper()


def _is_clause_boundary(piece: RawToken) -> bool:
    return not piece.word and PAUSE.match(piece.text) is not None


def _source_evidence(own: Sequence[str], source: str) -> list[float]:
    english = Source(source)
    if not english.words:
        return [0.0] * len(own)
    phrases = set(pairwise(["", *english.in_order, ""]))
    evidence = []
    for before, word, after in zip(["", *own], own, [*own[1:], ""], strict=False):
        if not english.match(word):
            evidence.append(NOT_IN_SOURCE)
        elif word not in HOMOGRAPHS:
            evidence.append(IN_SOURCE)
        else:  # most sources hold "to" or "is" somewhere, so require a neighbour to match too
            copied = (before, word) in phrases or (word, after) in phrases
            evidence.append(HOMOGRAPH_IN_PHRASE if copied else HOMOGRAPH_ALONE)
    return evidence


def _decode(observations: Sequence[Observation]) -> list[str]:
    """Forward-backward. Each belief is the chance that the clause is English."""
    before = []
    belief = 0.5
    for seen in observations:
        belief = _transition(belief, seen.change)
        before.append(belief)
        belief = _update(belief, seen)

    found: list[str] = []
    after = 0.5
    for seen, prior in zip(reversed(observations), reversed(before), strict=True):
        in_hindi, in_english = seen.in_hindi_clause(), seen.in_english_clause()
        hindi, english = (
            (1 - prior) * (1 - after) * in_hindi[side] + prior * after * in_english[side]
            for side in (0, 1)
        )
        found.append("en" if english > hindi else "hi")
        after = _transition(_update(after, seen), seen.change)
    return found[::-1]


def _update(belief: float, seen: Observation) -> float:
    english = belief * sum(seen.in_english_clause())
    return english / (english + (1 - belief) * sum(seen.in_hindi_clause()))


def _transition(belief: float, change: float) -> float:
    return belief * (1 - change) + (1 - belief) * change
