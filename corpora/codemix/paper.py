"""GupShup's tagger: a word is English if the English source has it, and otherwise it is not.

Where the other language has a script of its own, the script decides instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from corpora.codemix.forms import Source
from corpora.codemix.languages import HINGLISH, Language
from corpora.codemix.names import entity_types
from corpora.codemix.tags import Entity, Token
from corpora.codemix.tokens import tokenise


@dataclass
class PaperTagger:
    language: Language = HINGLISH
    name: str = "paper"

    def tag(self, text: str, source: str = "", entities: Sequence[Entity] = ()) -> list[Token]:
        pieces = tokenise(text, self.language)
        english = Source(source)
        tokens = []
        for piece, entity in zip(pieces, entity_types(pieces, source, entities), strict=True):
            tag = self._tag_of(piece.word, english) if piece.word and not entity else "other"
            tokens.append(Token(piece.text, piece.start, piece.end, tag, entity))
        return tokens

    def _tag_of(self, word: str, english: Source) -> str:
        own = self.language
        if not (word.isascii() or own.is_hinglish):
            native = own.usual_script if own.is_latin else own
            # An English stem with an ending in the script, as Tamil has them, is one word of Tamil.
            if not native.is_latin and native.letters.search(word):
                return own.code
            if not HINGLISH.letters.search(word):  # it is in a third script
                return "other"
        return "en" if not own.is_latin or english.match(word) else own.code
