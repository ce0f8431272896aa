"""Agreement on marked spans, and how often most people mark the same word.

Spans are compared word by word, since people seldom agree on a span's very ends.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

import numpy as np
import regex

from annotation.stats.ballots import Floats
from annotation.stats.intervals import MIN_SOURCES, UNDEFINED, Estimate, of_sums, shares

# Words lie between spaces. In scripts that have none, each character counts as one.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"(?=[{UNSPACED}])\X|[^\s{UNSPACED}]+")


class Mark(NamedTuple):
    """A span in words, counted from 0. The end is not included."""

    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Marked:
    """One summary, with each annotator's marks. Someone who found nothing has an empty list."""

    source: str
    system: str
    words: int
    marks: Sequence[Sequence[Mark]]
    # Another system wrote the same text, and these marks are a copy of those on that one.
    is_repeat: bool = False

    def bits(self, labels: Collection[str]) -> list[int]:
        """For each annotator, the words that they marked with any of the labels, a bit each."""
        return [
            reduce(or_, ((1 << m.end) - (1 << m.start) for m in own if m.label in labels), 0)
            for own in self.marks
        ]

    def is_marked_by_most(self, labels: Collection[str]) -> bool:
        """Whether it has a word that over half of its annotators marked."""
        people = [bits for bits in self.bits(labels) if bits]
        if 2 * len(people) <= len(self.marks):
            return False
        most = max(sum(bits >> word & 1 for bits in people) for word in range(self.words))
        return 2 * most > len(self.marks)


@dataclass(frozen=True)
class SpanAgreement:
    summaries: int  # those with two or more annotators
    alpha: Estimate = UNDEFINED
    f1: Estimate = UNDEFINED


def word_bounds(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in WORD.finditer(text)]


def in_words(bounds: Sequence[tuple[int, int]], start: int, end: int) -> tuple[int, int]:
    """The words that a span of characters touches."""
    return sum(last <= start for _, last in bounds), sum(first < end for first, _ in bounds)


def agreement(summaries: Iterable[Marked], labels: Collection[str]) -> SpanAgreement:
    """Krippendorff's alpha over words marked or not, and the mean F1 of two people on a summary.

    A pair in which neither marked anything has no F1. If one person marks the first two of four
    words and another only the first, alpha is 8/15 and F1 is 2/3.
    """
    paired = [one for one in summaries if len(one.marks) > 1 and not one.is_repeat]
    by_source: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(5))
    for one in paired:
        people = one.bits(labels)
        pairs = [
            ((a ^ b).bit_count(), a.bit_count() + b.bit_count()) for a, b in combinations(people, 2)
        ]
        scores = [1 - differing / marked for differing, marked in pairs if marked]
        by_source[one.source] += (
            len(people) * one.words,
            sum(bits.bit_count() for bits in people),
            sum(differing for differing, _ in pairs) / (len(people) - 1),
            sum(scores),
            len(scores),
        )
    if not paired:
        return SpanAgreement(0)
    rows = np.array([by_source[source] for source in sorted(by_source)])
    alpha, f1 = of_sums(_coefficients, rows)
    # A resample cannot show how far these could move if only a few sources have any mark.
    if np.count_nonzero(rows[:, 1]) < MIN_SOURCES:
        alpha, f1 = (replace(one, low=None, high=None) for one in (alpha, f1))
    return SpanAgreement(len(paired), alpha, f1)


def rates(summaries: Sequence[Marked], labels: Collection[str]) -> dict[str, Estimate]:
    """For each system, the share of its summaries with a word that most annotators marked."""
    systems = {name: at for at, name in enumerate(sorted({one.system for one in summaries}))}
    sources = {name: at for at, name in enumerate(sorted({one.source for one in summaries}))}
    hits, totals = np.zeros((2, len(sources), len(systems)))
    for one in summaries:
        cell = sources[one.source], systems[one.system]
        hits[cell] += one.is_marked_by_most(labels)
        totals[cell] += 1
    return dict(zip(systems, shares(hits, totals), strict=True))


def _coefficients(sums: Floats) -> Floats:
    votes, marked, differing, scores, pairs = sums.T
    alpha = 1 - (votes - 1) * differing / (marked * (votes - marked))
    return np.column_stack([alpha, scores / pairs])
