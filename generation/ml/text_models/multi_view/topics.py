"""The topic view: divide a chat where its subject changes, by C99 (Choi, 2000)."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import convolve1d

Floats = NDArray[np.floating]

WINDOW = 4  # a pair of turns is ranked among the pairs that are fewer than this many turns away
THRESHOLD = 1.0  # in standard deviations above the mean gain
SMOOTHING = np.array([1.0, 2, 1])  # Choi's wider mask was made for long documents


def topics(embeddings: Floats) -> list[int]:
    """Each turn's block, numbered from 0. `embeddings` has a row for each turn."""
    count = len(embeddings)
    if count < 3:
        return [0] * count
    starts, gains = _divide(_ranks(embeddings))
    smooth = convolve1d(gains, SMOOTHING, mode="constant")
    smooth /= convolve1d(np.ones_like(gains), SMOOTHING, mode="constant")
    # Keep every division up to the last one that gains unusually much.
    unusual = np.flatnonzero(smooth > smooth.mean() + THRESHOLD * smooth.std())
    kept: list[int] = []
    for start in starts[: unusual[-1] + 1] if len(unusual) else []:
        # Or most blocks of a chat would be single turns.
        if all(abs(start - other) > 1 for other in kept):
            kept.append(start)
    return [sum(start <= turn for start in kept) for turn in range(count)]


def _ranks(embeddings: Floats) -> Floats:
    """For each pair of turns, the share of neighbouring pairs that are less similar."""
    units = embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)
    similarity = (units @ units.T).round(5)  # so that rounding errors break no ties
    padded = np.pad(similarity, WINDOW - 1, constant_values=np.nan)
    windows = sliding_window_view(padded, (2 * WINDOW - 1,) * 2)
    lower = (windows < similarity[..., None, None]).sum((2, 3))
    return np.asarray(lower / (np.isfinite(windows).sum((2, 3)) - 1))


def _divide(ranks: Floats) -> tuple[list[int], Floats]:
    """Split greedily, down to single turns. Gives each new block's start, and the gain in density.

    The density is the mean rank of the pairs of turns that share a block.
    """
    count = len(ranks)
    sums = np.pad(ranks.cumsum(0).cumsum(1), (1, 0))

    def inside(first: NDArray[np.int_], end: NDArray[np.int_]) -> Floats:
        """The sum of ranks and the number of pairs, [2, blocks]."""
        total = sums[end, end] - sums[first, end] - sums[end, first] + sums[first, first]
        return np.array([total, (end - first) ** 2])

    starts: list[int] = []
    densities = [ranks.mean()]
    for _ in range(count - 1):
        edges = np.array([0, *sorted(starts), count])
        cuts = np.setdiff1d(np.arange(1, count), edges)
        after = np.searchsorted(edges, cuts)
        first, end = edges[after - 1], edges[after]
        now = inside(edges[:-1], edges[1:]).sum(1, keepdims=True)
        total, pairs = now - inside(first, end) + inside(first, cuts) + inside(cuts, end)
        starts.append(int(cuts[(total / pairs).argmax()]))
        densities.append((total / pairs).max())
    return starts, np.array([after - before for before, after in pairwise(densities)])
