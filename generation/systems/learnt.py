"""Which of a campaign's chats a model was trained on, so that it is never scored on them."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from generation.models import System

# In the model's folder. It holds digests of the English chats, and no text.
FILE = "learnt.json"


def record(folder: Path, chats: Iterable[str]) -> None:
    """Add to any that are there, since the folder may hold another run's checkpoint."""
    digests = _read(folder) | set(map(_digest, chats))
    (folder / FILE).write_text(json.dumps(sorted(digests)))


def mark(system: System) -> None:
    """Chats are known by their text, since another corpus may hold them under other ids."""
    if not (digests := _read(Path(system.model))):
        return
    chats = system.corpus.documents.filter(is_chat=True).values_list("pk", "source")
    system.learnt_from.add(*(pk for pk, source in chats.iterator() if _digest(source) in digests))


def _read(folder: Path) -> set[str]:
    file = folder / FILE
    return set(json.loads(file.read_text())) if file.is_file() else set()


def _digest(chat: str) -> str:
    return hashlib.sha256(" ".join(chat.casefold().split()).encode()).hexdigest()[:16]
