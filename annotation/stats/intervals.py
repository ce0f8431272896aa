"""95% intervals by a bootstrap over sources. See docs/reference/methods.md.

Every statistic here is a function of sums, so a resample is a weighted sum of per-source rows,
and all resamples together are one matrix product.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotation.stats import sparse
from annotation.stats.ballots import Codes, Floats, sum_by_both

RESAMPLES = 2000
MIN_SOURCES = 5
# To bound time and memory, more sources than this are merged at random into this many bundles,
# which are resampled instead. Bundles are as independent as their sources.
MAX_BUNDLES = 1000
COLUMNS_AT_ONCE = 250
SPARSE_SHARE = 0.02  # with fewer cells filled, a sparse product is the faster
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. With too few sources there is a value and no interval."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


UNDEFINED = Estimate()


def bundles(sources: int, seed: int = 0) -> Codes:
    """The bundle of each source. Up to MAX_BUNDLES sources, each is its own bundle."""
    if sources <= MAX_BUNDLES:
        return np.arange(sources)
    return np.random.default_rng(seed).permutation(sources) % MAX_BUNDLES


@dataclass(frozen=True)
class Columns:
    """Some neighbouring columns of a table of sums that is too wide to hold."""

    codes: range
    entries: Codes  # the indexes of the values that fall in these columns
    cells: tuple[Codes, Codes]
    height: int

    def sums(self, values: NDArray[Any]) -> Floats:
        return sum_by_both(*self.cells, values[self.entries], (self.height, len(self.codes)))


def some_at_a_time(rows: Codes, columns: Codes, width: int) -> Iterator[Columns]:
    """Each value has a row, which is its bundle, and a column, such as its annotator."""
    order, height = np.argsort(columns, kind="stable"), int(rows.max(initial=0)) + 1
    in_order = columns[order]
    for first in range(0, width, COLUMNS_AT_ONCE):
        codes = range(first, min(first + COLUMNS_AT_ONCE, width))
        own = order[slice(*np.searchsorted(in_order, [codes.start, codes.stop]))]
        yield Columns(codes, own, (rows[own], columns[own] - first), height)


def resampled(rows: Floats, seed: int = 0) -> Floats:
    """(bundles, sums) -> (RESAMPLES, sums)"""
    # In float32 the result would depend on the processor, and a release would not verify elsewhere.
    if rows.shape[1] >= COLUMNS_AT_ONCE and np.count_nonzero(rows) < SPARSE_SHARE * rows.size:
        used, columns = np.nonzero(rows)  # as in a crowd, where each person saw a few sources
        table = sparse.matrix(columns, used, rows[used, columns], (rows.shape[1], len(rows)))
        return np.asarray(table @ _weights(len(rows), seed).T.astype(float, order="C")).T
    return np.asarray(_weights(len(rows), seed).astype(float) @ rows)


def shares(numerators: ArrayLike, denominators: ArrayLike, *, seed: int = 0) -> list[Estimate]:
    """One Estimate for each column, from arrays of shape (sources, shares) or (sources,).

    Percentiles of resampled shares collapse near 0 and 1. So the bootstrap gives the variance,
    that gives an effective number of observations, and the interval is Wilson's for that number.
    """
    hits, totals = np.broadcast_arrays(_columns(numerators), _columns(denominators))
    if not totals.any():
        return [UNDEFINED] * totals.shape[1]
    hits, totals = _bundled(hits, seed), _bundled(totals, seed)
    count, sources = totals.sum(axis=0), (totals > 0).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = hits.sum(axis=0) / count
        drawn_hits, drawn = np.split(resampled(np.hstack([hits, totals]), seed), 2, axis=1)
        deviations = np.where(drawn > 0, drawn_hits / drawn - share, 0)
        variance = (deviations**2).mean(axis=0) * sources / (sources - 1)
        measured = np.nan_to_num(variance / (share * (1 - share)), posinf=0)
        # If few sources have the rarer outcome, its clustering is poorly measured. So shrink
        # towards the worst case, in which a whole source is one observation.
        informative = np.minimum((hits > 0).sum(axis=0), (hits < totals).sum(axis=0))
        effective = (informative + 1) / (informative * measured + 1 / sources)
        low, high = wilson(share, effective, t_quantile(sources - 1))
    return [
        _estimate(*row) if enough else _estimate(row[0])
        for *row, enough in zip(share, low, high, sources >= MIN_SOURCES, strict=True)
    ]


def means(values: Floats, *, seed: int = 0) -> list[Estimate]:
    """One Estimate for each column of (sources, columns)."""
    rows = np.column_stack([values, np.ones(len(values))])
    return of_sums(lambda sums: sums[:, :-1] / sums[:, -1:], rows, seed=seed)


def of_sums(
    statistics: Callable[[Floats], Floats], rows: Floats, *, seed: int = 0, discrete: bool = False
) -> list[Estimate]:
    """`bootstrap` of `rows`, which has one row of sums for each source."""
    bundled = _bundled(rows, seed)
    return bootstrap(
        statistics, bundled, sources=len(rows), unseen=rows[:0], seed=seed, discrete=discrete
    )


def paired_gain(wins: int, losses: int, sources: int) -> Estimate:
    """The difference of two shares of the same sources, with Bonett and Price's interval.

    The two seldom disagree, and a bootstrap of a few disagreements gives too narrow an interval.
    """
    won, lost = (wins + 1) / (sources + 2), (losses + 1) / (sources + 2)
    half = Z * ((won + lost - (won - lost) ** 2) / (sources + 2)) ** 0.5
    return Estimate(
        (wins - losses) / sources, max(won - lost - half, -1), min(won - lost + half, 1)
    )


def bootstrap(
    statistics: Callable[[Floats], Floats],
    rows: Floats,
    *,
    sources: int,
    unseen: Floats,
    seed: int = 0,
    discrete: bool = False,
) -> list[Estimate]:
    """BCa intervals for `statistics`, which maps (n, sums) to (n, values), NaN where undefined.

    A resample cannot contain a case that the sample lacks, so each interval is widened to the
    value that adding any one row of `unseen` gives. `sources` counts the sources that have data.

    BCa is too narrow for a `discrete` statistic, such as a correlation of a few ranks. Its
    interval is widened to cover the percentile interval and the basic (reflected) one.
    """
    totals = rows.sum(axis=0, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = statistics(totals)[0]
        if sources < MIN_SOURCES:
            return [_estimate(value) for value in values]
        draws, left_out = statistics(resampled(rows, seed)), statistics(totals - rows)
        reaches = statistics(totals + unseen)
    estimates = []
    for index, value in enumerate(values):
        if not np.isfinite(value):
            estimates.append(UNDEFINED)
            continue
        bounds = _bca(value, _finite(draws[:, index]), _finite(left_out[:, index]), sources)
        ends = np.concatenate([[value], bounds, _finite(reaches[:, index])])
        if discrete:
            plain = np.quantile(_finite(draws[:, index]), [0.025, 0.975])
            ends = np.concatenate([ends, plain, 2 * value - plain])
        estimates.append(_estimate(value, ends.min(), ends.max()))
    return estimates


def t_quantile(freedom: ArrayLike, z: float = Z) -> Floats:
    """The quantile of Student's t that matches the normal quantile z (Cornish-Fisher series).

    SciPy's exact quantile differs by up to 0.007, so published releases would no longer verify.
    """
    n = np.maximum(freedom, 1).astype(float)
    first, second = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return np.asarray(z + first / n + second / n**2 + third / n**3)


@lru_cache(maxsize=4)
def _weights(size: int, seed: int) -> NDArray[np.uint8]:
    """How often each resample draws each bundle: at most 2 MB, shared by all statistics."""
    draws = np.random.default_rng(seed).integers(size, size=(RESAMPLES, size))
    draws += np.arange(RESAMPLES)[:, None] * size
    counts = np.bincount(draws.ravel(), minlength=draws.size)
    return counts.reshape(draws.shape).astype(np.uint8)


def _bca(value: float, draws: Floats, left_out: Floats, sources: int) -> Floats:
    """Efron's corrected percentiles, widened as Student's t widens a normal interval."""
    ties = np.isclose(draws, value, rtol=0, atol=1e-6)
    below = ((draws < value) & ~ties).mean() + ties.mean() / 2
    bias = NORMAL.inv_cdf(float(np.clip(below, 0.1, 0.9)))
    influence = left_out.mean() - left_out
    spread = (influence**2).sum()
    acceleration = (influence**3).sum() / (6 * spread**1.5) if spread > 1e-18 else 0
    z = bias + np.array([-1, 1]) * t_quantile(sources - 1) * np.sqrt(sources / (sources - 1))
    return np.quantile(draws, [NORMAL.cdf(end) for end in bias + z / (1 - acceleration * z)])


def wilson(share: Floats, size: Floats, z: Floats) -> tuple[Floats, Floats]:
    pull = z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def _columns(values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=float)
    return array[:, None] if array.ndim == 1 else array


def _bundled(rows: Floats, seed: int) -> Floats:
    if len(rows) <= MAX_BUNDLES:
        return rows
    sources, columns = np.nonzero(rows)
    shape = (MAX_BUNDLES, rows.shape[1])
    return sum_by_both(bundles(len(rows), seed)[sources], columns, rows[sources, columns], shape)


def _finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def _estimate(*numbers: float) -> Estimate:
    return Estimate(*(float(number) if np.isfinite(number) else None for number in numbers))
