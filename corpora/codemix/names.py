"""Find known entities among the tokens of a text."""

from collections.abc import Sequence
from functools import lru_cache

from corpora.codemix.tags import Entity
from corpora.codemix.tokens import RawToken, tokenise


def entity_types(pieces: Sequence[RawToken], source: str, entities: Sequence[Entity]) -> list[str]:
    """For each token, the type of the entity that it is part of, or an empty string."""
    types = [""] * len(pieces)
    phrases = _phrases(tuple(entities))
    keys = [_key(piece) for piece in pieces]
    for at, key in enumerate(keys):
        if types[at]:
            continue
        for phrase, written, entity_type in phrases.get(key, ()):
            end = at + len(phrase)
            # Will is a name and will is not, but translators often drop the source's capitals.
            is_name = not pieces[at].text.islower() or _is_in_source(source, written)
            if is_name and tuple(keys[at:end]) == phrase:
                types[at:end] = [entity_type] * len(phrase)
                break
    return types


def _key(piece: RawToken) -> str:
    return piece.word.removesuffix("'s") or piece.text


def _is_in_source(source: str, written: str) -> bool:
    return written in source and any(
        piece.text.removesuffix("'s").removesuffix("’s") == written for piece in tokenise(source)
    )


@lru_cache(maxsize=256)  # every turn of a chat asks for the same entities
def _phrases(entities: tuple[Entity, ...]) -> dict[str, list[tuple[tuple[str, ...], str, str]]]:
    """Index entities by first word, longest first: (words, first word as written, type)."""
    runs: list[tuple[list[RawToken], str]] = []
    for entity in entities:
        pieces = tokenise(entity.text)
        if any(character.isalpha() for character in entity.text):
            runs.append((pieces, entity.type))
        if entity.type == "PER":  # either name of a person counts alone
            runs += [([p], "PER") for p in pieces if len(p.word) > 2 and p.text[0].isupper()]
    phrases: dict[str, list[tuple[tuple[str, ...], str, str]]] = {}
    for run, entity_type in sorted(runs, key=lambda pair: -len(pair[0])):
        phrase = tuple(map(_key, run))
        phrases.setdefault(phrase[0], []).append((phrase, run[0].text, entity_type))
    return phrases
