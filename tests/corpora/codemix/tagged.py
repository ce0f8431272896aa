"""Tokens and tallies from tags alone, so that statistics are tested without a tagger."""

from corpora.codemix import tally
from corpora.codemix.tags import Token
from corpora.codemix.tokens import tokenise

LANGUAGES = {"H": "hi", "E": "en", "O": "other"}


def turn(tags, text=None, speaker="Asha", source=""):
    text = " ".join(tags) if text is None else text
    tokens = [
        Token(piece.text, piece.start, piece.end, LANGUAGES[tag])
        for piece, tag in zip(tokenise(text), tags, strict=True)
    ]
    return tally.Turn(speaker, source, text, tokens)


def conversations(tags):
    return [[turn(one) for one in chat.split(" / ")] for chat in tags.split(" // ")]


def tally_of(tags):
    return tally.total(map(tally.of_conversation, conversations(tags)))
