"""Measures of runs in one language, after Guzmán et al. Each is None where it is undefined."""

from collections.abc import Collection, Mapping
from math import log2, sqrt


def entropy(counts: Collection[int]) -> float | None:
    size = sum(counts)
    return sum(n / size * log2(size / n) for n in counts if n) if size else None


def m_index(hindi: int, english: int) -> float | None:
    """0 for one language, and 1 for equal shares."""
    return 2 * hindi * english / (hindi**2 + english**2) if hindi or english else None


def burstiness(lengths: Mapping[int, int]) -> float | None:
    """From how many spans have each length. -1 is perfectly regular."""
    spans = sum(lengths.values())
    if spans < 2:
        return None
    tokens = sum(length * n for length, n in lengths.items())
    squares = sum(length**2 * n for length, n in lengths.items())
    # The deviation (over n, not n - 1) and the mean are both times n here, which cancels.
    deviation = sqrt(spans * squares - tokens**2)
    return (deviation - tokens) / (deviation + tokens)


def memory(pairs: Mapping[tuple[int, ...], int]) -> float | None:
    """Pearson's r between a span's length and the next one's, from the count of each pair."""
    size = sum(pairs.values())
    sums = [sum(pair[side] * n for pair, n in pairs.items()) for side in (0, 1)]

    def covariance(a: int, b: int) -> int:
        return size * sum(pair[a] * pair[b] * n for pair, n in pairs.items()) - sums[a] * sums[b]

    spread = covariance(0, 0) * covariance(1, 1)
    return covariance(0, 1) / sqrt(spread) if spread else None
