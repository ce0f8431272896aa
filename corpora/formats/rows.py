"""What every reader yields: rows of named cells, and problems that say where they are."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

MAX_TEXT_LENGTH = 20_000
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class FileError(Exception):
    """The file as a whole cannot be read."""


class RowError(Exception):
    """One row cannot be used, and the others can."""


@dataclass(frozen=True)
class Problem:
    place: str  # such as "line 12"
    cause: str
    outcome: str = "skipped"  # what becomes of the row, unless the whole file is refused

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True)
class Row:
    place: str
    cells: Mapping[str, object]
    warnings: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()  # as the file has them, used or not

    def text(self, name: str) -> str:
        return clean_text(self.cells.get(name), name)

    def required_text(self, name: str) -> str:
        if text := self.text(name):
            return text
        raise RowError(f"the {name} is {'empty' if name in self.cells else 'missing'}")


@dataclass(frozen=True)
class Columns:
    """The fields of a table, each with the headings that people use for it, best first."""

    headings: Mapping[str, tuple[str, ...]]
    required: tuple[str, ...]
    # Fields that may come as a series of columns, such as candidate_1 and candidate_2.
    series: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def match(self, names: Iterable[str]) -> dict[str, int]:
        """Each field that is present, with the index of its column."""
        plain = [_plain(name) for name in names]
        found = {}
        for name, headings in self.headings.items():
            if heading := next((h for h in headings if h in plain), None):
                if plain.count(heading) > 1:
                    raise FileError(f"two columns are named {heading!r}; rename one")
                found[name] = plain.index(heading)
        for name, stems in self.series.items():
            pattern = re.compile(rf"(?:{'|'.join(stems)})_?(\d{{1,9}})")
            numbered = [(int(m[1]), i) for i, t in enumerate(plain) if (m := pattern.fullmatch(t))]
            found |= {f"{name}.{index}": index for _, index in sorted(numbered)}
        return found

    def rivals(self, names: Iterable[str]) -> tuple[str, ...]:
        """A warning for each required field that several columns could be."""
        plain = set(map(_plain, names))
        present = {name: [h for h in self.headings[name] if h in plain] for name in self.required}
        return tuple(
            f"the {name} is read from the column {first!r}, not {second!r}; "
            "if that is wrong, rename the first"
            for name, headings in present.items()
            for first, second in pairwise(headings[:2])
        )

    def missing(self, found: Mapping[str, int]) -> str:
        """What to tell the user about required fields that were not found; empty if all were."""
        return "; ".join(
            f"no {name} column (name it one of: {', '.join(self.headings[name])})"
            for name in self.required
            if name not in found
        )


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


def clean_text(value: object, name: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        raise RowError(f"the {name} is not text")
    if len(value) > MAX_TEXT_LENGTH:
        raise RowError(
            f"the {name} has {len(value):,} characters; the limit is {MAX_TEXT_LENGTH:,}"
        )
    if bad := UNSTORABLE.search(value):
        what = "a NUL character" if bad[0] == "\x00" else "half of an emoji (a lone surrogate)"
        raise RowError(f"the {name} holds {what}")
    return value.replace("\r\n", "\n").strip()
