"""An imported answer's timings, shown order and revision, which are kept and exported again."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

from corpora.formats.labels import number

POSITIONS = "shown_positions"  # by candidate id


def note(known: dict[str, Any], candidate: int, given: Mapping[str, str]) -> None:
    """Record a row's timing and shown order. Invalid values are ignored: no vote needs them."""
    for name, text in given.items():
        if name in known:
            continue
        with suppress(ValueError):
            value = READERS[name](text)
            if name == "shown_position":
                known.setdefault(POSITIONS, {}).setdefault(str(candidate), value)
            else:
                known.setdefault(name, value)


def _seconds(text: str) -> float:
    if (value := number(text)) is None or not 0 <= value < 2**31:
        raise ValueError(text)
    return float(value)


@lru_cache(maxsize=1000)
def _count(text: str) -> int:
    return int(_seconds(text))


READERS: dict[str, Callable[[str], object]] = {
    "shown_position": _count,
    "revision": _count,
    "guideline_version": _count,
    "reading_seconds": _seconds,
    "answering_seconds": _seconds,
    "submitted_at": lambda text: datetime.fromisoformat(text).isoformat(timespec="seconds"),
}
