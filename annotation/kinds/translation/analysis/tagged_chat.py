"""One translation's words and sentences with their language tags, for its page and the API."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction

from annotation.kinds.translation import current_texts
from annotation.kinds.translation.analysis import corrections, figures, tagging, word_tags
from annotation.kinds.translation.analysis.tagging import Tagged
from annotation.kinds.translation.current_texts import Box
from annotation.models import Member, TagCorrection, Translation, WordTag
from corpora.codemix.measures import c_u
from corpora.codemix.sentences import mixed_sentences
from corpora.codemix.tags import Token
from corpora.codemix.tokens import plain, tokenise


@dataclass(frozen=True)
class Word:
    token: Token
    is_word: bool  # punctuation, emoji and numbers have no tag to correct
    correction: TagCorrection | WordTag | None
    next_language: str
    may_spread: bool  # it was corrected here, and the word does not have that tag everywhere

    @property
    def colour(self) -> str:
        return figures.colour(self.token.language)

    @property
    def entity(self) -> str:
        return figures.ENTITY_TYPES.get(self.token.entity, "").lower()

    @property
    def is_corrected_everywhere(self) -> bool:
        return isinstance(self.correction, WordTag)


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

    @property
    def runs(self) -> list[list[Word]]:
        """Words in Latin letters stay together, to keep their order in a right-to-left line."""
        kinds = "".join(("l" if _is_latin(w) else "n") if w.is_word else "s" for w in self.words)
        # A sign between two such words belongs to their run.
        return [self.words[slice(*run.span())] for run in re.finditer("l(?:s*l)*|.", kinds)]


def read(translation: Translation) -> Tagged:
    chosen = current_texts.load(Translation.objects.filter(pk=translation.pk))
    return tagging.read(chosen, translation.task.campaign.translation_setup)[0]


@transaction.atomic
def correct(
    translation: Translation,
    author: Member,
    *,
    version_number: int,
    position: int,
    start: int,
    language: str,
    everywhere: bool = False,
) -> None:
    place = {"version_number": version_number, "position": position, "start": start}
    corrections.correct(translation, author, language=language, **place)
    if everywhere:
        token = next(one for one in read(translation).uncorrected[position] if one.start == start)
        word_tags.give(author, token.text, language, covers_names=bool(token.entity))


def lines(tagged: Tagged) -> list[Line]:
    language, laid_out = tagged.language, []
    names = figures.tag_names(language)
    for position, box in enumerate(tagged.current.boxes):
        tokens = tagged.tokens[position]
        sentences = [
            Sentence(
                box.text[one.start : one.end],
                names[one.matrix],
                figures.RULES[one.rule].format(language.name),
                one.kind,
            )
            for one in mixed_sentences(box.text, tokens, language)
        ]
        is_summary = position == len(tagged.current.turns)
        if box.text or not is_summary:
            words = _words(tagged, position)
            laid_out.append(Line(position, box, is_summary, words, c_u(tokens), sentences))
    return laid_out


def _words(tagged: Tagged, position: int) -> list[Word]:
    code, text = tagged.language.code, tagged.current.boxes[position].text
    following = {code: "en", "en": "other", "other": code}
    starts = {piece.start for piece in tokenise(text, tagged.language) if piece.word}
    words = []
    for at, token in enumerate(tagged.tokens[position]):
        correction = tagged.corrections[position].get(at)
        everywhere = tagged.word_tags.in_force.get(plain(token.text))
        usual = everywhere or tagged.uncorrected[position][at]
        may_spread = isinstance(correction, TagCorrection) and usual.language != token.language
        is_word = token.start in starts
        words.append(Word(token, is_word, correction, following[token.language], may_spread))
    return words


def _is_latin(word: Word) -> bool:
    return word.token.text.isascii() and word.token.text[0].isalnum()
