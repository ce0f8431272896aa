"""The formulas of the code-mixing measures: for one utterance, and for a corpus.

CMI, C_u and C_c follow Gambäck and Das (2016), and the measures of spans follow Guzmán et al.
A span is a run of tokens in one language. `H H E H H` has CMI 20, C_u 30 and three spans.
The *native* language is the one that is mixed with English.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.codemix.tags import Token

Floats = NDArray[np.float64]
C_C_TERMS = ("within_turns", "between_turns", "mixed_share")


class Shape(NamedTuple):
    """An utterance's token counts by language, and its number of switches."""

    native: int
    english: int
    switches: int

    @classmethod
    def of(cls, stream: Sequence[str]) -> "Shape":
        english = stream.count("en")
        return cls(len(stream) - english, english, sum(a != b for a, b in pairwise(stream)))

    @property
    def size(self) -> int:
        return self.native + self.english

    @property
    def is_mixed(self) -> bool:
        return self.native > 0 and self.english > 0

    @property
    def majority(self) -> str:
        """The commoner language, "native" or "english"; empty on a tie."""
        if self.native == self.english:
            return ""
        return "native" if self.native > self.english else "english"

    @property
    def cmi(self) -> float:
        return 100 * min(self.native, self.english) / self.size if self.is_mixed else 0.0

    @property
    def c_u(self) -> float:
        embedded = min(self.native, self.english)
        return 50 * (embedded + self.switches) / self.size if self.is_mixed else 0.0

    @property
    def c_u_native(self) -> float:
        """Banerjee's variant: in a mixed utterance English is the embedded language, always."""
        return 50 * (self.english + self.switches) / self.size if self.is_mixed else 0.0

    @property
    def switch_rate(self) -> float:
        return self.switches / (self.size - 1) if self.size > 1 else 0.0


def languages(tokens: Iterable[Token]) -> list[str]:
    """Drop tokens of no language, so that Hindi, a comma, English counts as one switch."""
    return [token.language for token in tokens if token.language != "other"]


def c_u(tokens: Iterable[Token]) -> float:
    return Shape.of(languages(tokens)).c_u


@np.errstate(divide="ignore", invalid="ignore")
def from_sums(given: Mapping[str, Floats]) -> dict[str, Floats]:
    """Every corpus measure, from the sums of `sums.of_tally`. An undefined one is not finite.

    Each sum is an array, with one entry for a report or one for each resample of a bootstrap.
    """
    zero = np.zeros_like(given["chats"])
    sums = defaultdict(lambda: zero, given)
    utterances, native, english = sums["utterances"], sums["native_tokens"], sums["tokens:en"]
    c_avg, between = sums["c_u"] / utterances, 50 * sums["changes"] / utterances
    mixed_share = 100 * 5 / 6 * sums["classes:mixed"] / utterances

    lengths = sorted(int(name[6:]) for name in given if name.startswith("spans:"))
    span_counts = [sums[f"spans:{length}"] for length in lengths]
    spans, tokens, squares = (
        sum((length**power * sums[f"spans:{length}"] for length in lengths), start=zero)
        for power in range(3)
    )
    # The standard deviation (over n, not n - 1) and the mean are both times n, which cancels.
    deviation = np.sqrt(np.maximum(spans * squares - tokens**2, 0))
    # Memory is Pearson's r between the length x of a span and the length y of the next.
    switches, x, y = sums["span_pairs"], sums["x"], sums["y"]
    variances = (switches * sums["xx"] - x**2) * (switches * sums["yy"] - y**2)
    return {
        "cmi": sums["cmi"] / utterances,
        "cmi_mixed": sums["cmi"] / sums["classes:mixed"],
        "c_avg": c_avg,
        "c_c": c_avg + between + mixed_share,
        **dict(zip(C_C_TERMS, (c_avg, between, mixed_share), strict=True)),
        "c_c_native": sums["c_u_native"] / utterances + between + mixed_share,
        # Two neighbouring tokens are either across a switch or inside one span.
        "i_index": switches / (switches + tokens - spans),
        "i_index_within_utterances": sums["switches"] / sums["neighbours"],
        "i_index_dialogue_mean": sums["switch_rates"] / sums["chats"],
        "span_entropy": _entropy([zero, *span_counts]),
        "burstiness": np.where(spans > 1, (deviation - tokens) / (deviation + tokens), np.nan),
        "memory": (switches * sums["xy"] - x * y) / np.sqrt(variances),
        "m_index": 2 * native * english / (native**2 + english**2),
        "language_entropy": _entropy([native, english]),
        "source_words": sums["source_words"] / utterances,
        "translated_words": sums["translated_words"] / utterances,
    }


def _entropy(counts: list[Floats]) -> Floats:
    """In bits. scipy.stats would add 60 MB to the web process, which also runs this."""
    total = sum(counts)
    return np.asarray(sum(n / total * np.log2(np.where(n > 0, total / n, 1)) for n in counts))
