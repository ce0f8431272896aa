"""How mixed one utterance is, after Gambäck and Das (2016). `H H E H H` has CMI 20 and C_u 30."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from corpora.codemix.tags import Token


class Shape(NamedTuple):
    """All that the measures need to know of an utterance."""

    hindi: int
    english: int
    switches: int

    @classmethod
    def of(cls, stream: Sequence[str]) -> "Shape":
        return cls(stream.count("hi"), stream.count("en"), sum(a != b for a, b in pairwise(stream)))

    @property
    def size(self) -> int:
        return self.hindi + self.english

    @property
    def is_mixed(self) -> bool:
        return self.hindi > 0 and self.english > 0

    @property
    def majority(self) -> str:
        """The commoner language; empty on a tie."""
        if self.hindi == self.english:
            return ""
        return "hi" if self.hindi > self.english else "en"

    @property
    def cmi(self) -> float:
        return 100 * min(self.hindi, self.english) / self.size if self.is_mixed else 0.0

    @property
    def c_u(self) -> float:
        embedded = min(self.hindi, self.english)
        return 50 * (embedded + self.switches) / self.size if self.is_mixed else 0.0

    @property
    def c_u_native(self) -> float:
        """Banerjee's variant: in a mixed utterance English is the embedded language, always."""
        return 50 * (self.english + self.switches) / self.size if self.is_mixed else 0.0

    @property
    def switch_rate(self) -> float:
        return self.switches / (self.size - 1) if self.size > 1 else 0.0


def languages(tokens: Iterable[Token]) -> list[str]:
    """Tokens of no language are dropped first, so Hindi, a comma, English is one switch."""
    return [token.language for token in tokens if token.language != "other"]


def c_u(tokens: Iterable[Token]) -> float:
    return Shape.of(languages(tokens)).c_u


def c_c_terms(c_avg: float, *, changes: int, mixed: int, utterances: int) -> dict[str, float]:
    """The three terms that add up to C_c. `changes` counts changes of majority language."""
    return {
        "within_turns": c_avg,
        "between_turns": 50 * changes / utterances,
        "mixed_share": 100 * 5 / 6 * mixed / utterances,
    }
