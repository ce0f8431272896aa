"""One translation's words and sentences with their language tags, for its page and the API."""

from dataclasses import dataclass
from typing import NamedTuple

from annotation.kinds.translation.analysis.figures import ENTITY_TYPES, LANGUAGES, RULES
from annotation.kinds.translation.analysis.tagging import Tagged
from annotation.kinds.translation.current_texts import Box
from annotation.models import TagCorrection
from corpora.codemix.measures import c_u
from corpora.codemix.sentences import mixed_sentences
from corpora.codemix.tags import Token
from corpora.codemix.tokens import tokenise

NEXT_LANGUAGE = {"hi": "en", "en": "other", "other": "hi"}


@dataclass(frozen=True)
class Word:
    token: Token
    is_word: bool  # punctuation, emoji and numbers have no tag to correct
    correction: TagCorrection | None

    @property
    def next_language(self) -> str:
        return NEXT_LANGUAGE[self.token.language]

    @property
    def entity(self) -> str:
        return ENTITY_TYPES.get(self.token.entity, "").lower()


class Sentence(NamedTuple):
    text: str
    matrix: str
    rule: str
    kind: str


class Line(NamedTuple):
    position: int
    box: Box
    is_summary: bool
    words: list[Word]
    c_u: float
    sentences: list[Sentence]


def lines(tagged: Tagged) -> list[Line]:
    laid_out = []
    for position, box in enumerate(tagged.current.boxes):
        tokens, corrections = tagged.tokens[position], tagged.corrections[position]
        starts = {piece.start for piece in tokenise(box.text) if piece.word}
        words = [Word(t, t.start in starts, corrections.get(at)) for at, t in enumerate(tokens)]
        sentences = [
            Sentence(box.text[s.start : s.end], LANGUAGES[s.matrix], RULES[s.rule], s.kind)
            for s in mixed_sentences(box.text, tokens)
        ]
        is_summary = position == len(tagged.current.turns)
        if box.text or not is_summary:
            laid_out.append(Line(position, box, is_summary, words, c_u(tokens), sentences))
    return laid_out
