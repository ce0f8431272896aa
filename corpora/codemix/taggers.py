"""The taggers, by name."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from corpora.codemix.languages import HINGLISH, Language
from corpora.codemix.lexicon import STARTER, Lexicon
from corpora.codemix.model import ModelTagger
from corpora.codemix.paper import PaperTagger
from corpora.codemix.tags import Entity, Tagger
from corpora.errors import Refusal

NAMES = ("paper", "model")


@cache
def get(name: str, language: Language = HINGLISH) -> Tagger:
    if name == "paper":
        return PaperTagger(language)
    if name == "model":
        return load(STARTER, language)
    raise ValueError(f"no tagger {name!r}; choose from {', '.join(NAMES)}")


def names_for(language: Language) -> tuple[str, ...]:
    return NAMES if language.is_hinglish else ("paper",)


def load(folder: Path, language: Language = HINGLISH) -> Tagger:
    if not language.is_hinglish:
        raise Refusal(f"the model tagger knows only {HINGLISH.label}, and not {language.label}")
    return ModelTagger(Lexicon.load(folder))


def speaker_entities(speakers: Iterable[str]) -> list[Entity]:
    """Each speaker as a person: the entities that are known without a model."""
    return [Entity(name, "PER") for name in dict.fromkeys(map(str.strip, speakers)) if name]
