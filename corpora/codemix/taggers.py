"""The taggers, by name."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from corpora.codemix.lexicon import STARTER, Lexicon
from corpora.codemix.model import ModelTagger
from corpora.codemix.paper import PaperTagger
from corpora.codemix.tags import Entity, Tagger

NAMES = ("paper", "model")


@cache
def get(name: str) -> Tagger:
    if name == "paper":
        return PaperTagger()
    if name == "model":
        return load(STARTER)
    raise ValueError(f"no tagger {name!r}; choose from {', '.join(NAMES)}")


def load(folder: Path) -> Tagger:
    return ModelTagger(Lexicon.load(folder))


def speaker_entities(speakers: Iterable[str]) -> list[Entity]:
    """Each speaker as a person: the entities that are known without a model."""
    return [Entity(name, "PER") for name in dict.fromkeys(map(str.strip, speakers)) if name]
