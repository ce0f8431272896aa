"""Which texts a model was trained on, so that no score hides them."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

from corpora.formats.turns import dialogue_text
from corpora.models import Utterance
from generation.ml.text_models.examples import key_of
from generation.models import System

# In the model's folder. It holds digests of the texts, and none of their words.
FILE = "learnt.json"


def record(folder: Path, texts: Iterable[str], *, base: str) -> None:
    """Add to its base model's, and to any that are there from a run that left a checkpoint."""
    digests = _read(folder) | _read(Path(base)) | set(map(_digest, texts))
    (folder / FILE).write_text(json.dumps(sorted(digests)))


def among(model: str, texts: Iterable[tuple[int, str]]) -> set[int]:
    """The ids of those (id, text) that it learnt. By text, since a copy may have other ids."""
    digests = _read(Path(model)) if model else set()
    return {id for id, text in texts if _digest(text) in digests} if digests else set()


def mark(system: System) -> None:
    """A chat counts if the model learnt either its English or its Hinglish."""
    english = system.corpus.summarised().values_list("pk", "source").iterator()
    system.learnt_from.add(*among(system.model, chain(english, _translations(system.corpus_id))))


def _translations(corpus_id: int) -> Iterator[tuple[int, str]]:
    turns = Utterance.objects.filter(document__corpus=corpus_id, document__has_translation=True)
    rows = turns.order_by("document", "position").values_list("document", "speaker", "translation")
    for pk, own in groupby(rows.iterator(), lambda row: row[0]):
        yield pk, dialogue_text(row[1:] for row in own)


def _read(folder: Path) -> set[str]:
    file = folder / FILE
    return set(json.loads(file.read_text())) if file.is_file() else set()


def _digest(text: str) -> str:
    return hashlib.sha256(key_of(text).encode()).hexdigest()[:16]
