"""What every tagger takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Entity:
    text: str
    type: str  # PER, ORG, LOC or MISC


@dataclass(frozen=True)
class Token:
    text: str
    start: int  # in code points, as Python counts; JavaScript counts UTF-16 units
    end: int
    language: str  # "en", "other", or the code of the language that is mixed with English
    entity: str = ""  # the type of the entity that it is part of


class Tagger(Protocol):
    name: str

    def tag(self, text: str, source: str = "", entities: Sequence[Entity] = ()) -> list[Token]:
        """Every token of a mixed text, given the English that it translates, if any."""
