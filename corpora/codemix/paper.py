"""GupShup's tagger: a word is English if the English source has it, and otherwise Hindi."""

from collections.abc import Sequence

from corpora.codemix.forms import Source
from corpora.codemix.names import entity_types
from corpora.codemix.tags import Entity, Language, Token
from corpora.codemix.tokens import tokenise


class PaperTagger:
    name = "paper"

    def tag(self, text: str, source: str = "", entities: Sequence[Entity] = ()) -> list[Token]:
        pieces = tokenise(text)
        english = Source(source)
        tokens = []
        for piece, entity in zip(pieces, entity_types(pieces, source, entities), strict=True):
            language: Language = "other"
            if piece.word and not entity:
                language = "en" if english.match(piece.word) else "hi"
            tokens.append(Token(piece.text, piece.start, piece.end, language, entity))
        return tokens
