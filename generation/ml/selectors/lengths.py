"""The paper's two best-length rules. Each gives the index of its pick, the first on a tie."""

from collections.abc import Sequence

REWARD_PER_TOKEN = 2.0
EXPONENT = 1.0


def by_normalisation(
    scores: Sequence[float], lengths: Sequence[int], exponent: float = EXPONENT
) -> int:
    """Eq. 3: score / length ** p."""
    return _best([s / length**exponent for s, length in zip(scores, lengths, strict=True)])


def by_reward(
    scores: Sequence[float],
    lengths: Sequence[int],
    predicted: int,
    reward: float = REWARD_PER_TOKEN,
) -> int:
    """Eq. 4: score + r * min(length, predicted length)."""
    return _best([s + reward * min(n, predicted) for s, n in zip(scores, lengths, strict=True)])


def _best(values: list[float]) -> int:
    return values.index(max(values))
