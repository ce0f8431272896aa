"""Find a WordNet on this machine for METEOR. None is ever downloaded."""

import io
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from generation.ml.metrics.catalog import ANY_WORDNET, NEEDS_WORDNET, NO_WORDNET
from generation.ml.options import ModelError

NLTK_PLACES = ("corpora/wordnet", "corpora/wordnet.zip/wordnet/")
DEBIAN_FOLDER = Path("/usr/share/wordnet")
TOPICS = 45


class NoWordNet:
    def synsets(self, word: str) -> list[object]:
        return []

    def get_version(self) -> str:
        return NO_WORDNET


class WordNet(WordNetCorpusReader):  # type: ignore[misc]
    """A reader of synonyms only, which also reads Debian's copy of WordNet."""

    def open(self, file: str) -> Any:
        # Debian leaves out this list of the topics' names.
        if file == "lexnames":
            return io.StringIO("".join(f"{number} unnamed 0\n" for number in range(TOPICS)))
        return super().open(file)

    def map_wn(self, version: str = "") -> None:
        """The map serves other languages, and takes far longer to build than all the rest."""


def is_lacking(choice: str) -> bool:
    return choice == ANY_WORDNET and _root(choice) is None


@cache
def load(choice: str) -> WordNet | NoWordNet:
    if choice == NO_WORDNET:
        return NoWordNet()
    if (root := _root(choice)) is None:
        raise ModelError(f"cannot compute METEOR: {NEEDS_WORDNET}")
    try:
        with warnings.catch_warnings(action="ignore"):  # that it has no other languages
            return WordNet(root, omw_reader=None)
    except (OSError, ValueError, WordNetError) as error:
        raise ModelError(f"cannot read WordNet from {str(root)!r}: {error}") from error


def _root(choice: str) -> Any:
    if choice != ANY_WORDNET:
        return _allowed(Path(choice))
    for place in NLTK_PLACES:
        try:
            return nltk.data.find(place)
        except LookupError:
            continue
    return _allowed(DEBIAN_FOLDER) if (DEBIAN_FOLDER / "data.noun").exists() else None


def _allowed(folder: Path) -> str:
    """nltk reads only the folders that are on its data path."""
    if (root := str(folder.resolve())) not in nltk.data.path:
        nltk.data.path.append(root)
    return root
