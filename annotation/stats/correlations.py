"""Spearman's correlation of a metric with people's ratings, in three senses.

Each function takes the metric as (chats, systems) and the ratings as (criteria, chats, systems),
and gives an Estimate for each criterion, with chats as what is resampled.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from annotation.deferred import pd
from annotation.stats.ballots import Codes, Floats
from annotation.stats.intervals import MIN_SOURCES, UNDEFINED, Estimate, of_sums
from annotation.stats.paired import PLACES

# With two systems the correlation can only be 1 or -1.
MIN_SYSTEMS = 3
SUMS = 6


def over_summaries(metric: Floats, ratings: Floats) -> list[Estimate]:
    """Pool all summaries. Ranks are fixed before resampling, so that sums are enough."""
    return of_sums(_pearson, np.hstack(_rank_sums(metric, ratings)))


def leads(metrics: Sequence[tuple[Codes, Floats, Floats]]) -> list[Estimate]:
    """By how much the first metric's `over_summaries` exceeds each other's, in the same resamples.

    Each metric comes as the indexes of its chats, its scores, and one criterion's ratings.
    """
    sums = np.zeros((max(chats.max() for chats, _, _ in metrics) + 1, SUMS, len(metrics)))
    for at, (chats, scores, ratings) in enumerate(metrics):
        sums[chats, :, at] = np.hstack(_rank_sums(scores, ratings[None]))
    rows = sums.reshape(len(sums), -1)

    def gaps(totals: Floats) -> Floats:
        each = _pearson(totals)
        return np.asarray(each[:, :1] - each[:, 1:])

    return of_sums(gaps, rows[rows.any(axis=1)])


def within_chats(metric: Floats, ratings: Floats) -> list[Estimate]:
    """The mean of each chat's correlation over systems, skipping chats where a side all ties."""
    if metric.shape[1] < MIN_SYSTEMS:
        return [UNDEFINED] * len(ratings)
    each = np.column_stack([_spearman(metric, grid) for grid in ratings])
    rows = np.hstack([np.nan_to_num(each), np.isfinite(each)])
    return of_sums(lambda sums: np.divide(*np.split(sums, 2, axis=1)), rows)


def untied_chats(metric: Floats, ratings: Floats) -> list[int]:
    """For each criterion, how many chats `within_chats` rests on."""
    return [int(np.isfinite(_spearman(metric, grid)).sum()) for grid in ratings]


def over_systems(metric: Floats, ratings: Floats) -> list[Estimate]:
    """The correlation between the systems' mean scores and their mean ratings."""
    if metric.shape[1] < MIN_SYSTEMS:
        return [UNDEFINED] * len(ratings)

    def spearman(sums: Floats) -> Floats:
        scores, *criteria = np.split(sums, 1 + len(ratings), axis=1)
        return np.column_stack([_spearman(scores, own) for own in criteria])

    return list(map(_bounded, of_sums(spearman, np.hstack([metric, *ratings]), discrete=True)))


def of_means(one: Floats, other: Floats, counts: Floats) -> Estimate:
    """The same where a chat may lack some systems. Each is (chats, systems), and two are sums."""
    if counts.shape[1] < MIN_SYSTEMS:
        return UNDEFINED

    def spearman(sums: Floats) -> Floats:
        first, second, count = np.split(sums, 3, axis=1)
        return _spearman(first / count, second / count)[:, None]

    rows = np.hstack([one, other, counts])
    if (counts > 0).sum(axis=0).min() < MIN_SOURCES:  # most resamples would lack a system
        rows = rows.sum(axis=0, keepdims=True)
    return _bounded(of_sums(spearman, rows, discrete=True)[0])


def _bounded(one: Estimate) -> Estimate:
    return replace(one, low=one.low and max(one.low, -1), high=one.high and min(one.high, 1))


def _rank_sums(metric: Floats, ratings: Floats) -> list[Floats]:
    """The SUMS that `_pearson` takes, each as (chats, criteria)."""

    def ranked(grid: Floats) -> Floats:
        return (_ranks(grid.reshape(1, -1)) / grid.size).reshape(grid.shape)

    x, y = np.broadcast_arrays(ranked(metric), np.stack([ranked(grid) for grid in ratings]))
    return [part.sum(axis=2).T for part in (np.ones_like(x), x, y, x * x, y * y, x * y)]


def _pearson(sums: Floats) -> Floats:
    n, sx, sy, sxx, syy, sxy = np.split(sums, SUMS, axis=1)
    return _ratio(n * sxy - sx * sy, (n * sxx - sx**2) * (n * syy - sy**2))


def _spearman(one: Floats, other: Floats) -> Floats:
    """Row by row."""
    x, y = _ranks(one), _ranks(other)
    return _ratio((x * y).sum(axis=1), (x * x).sum(axis=1) * (y * y).sum(axis=1))


def _ranks(rows: Floats) -> Floats:
    """Ranks within each row, centred on 0. Ties share their mean rank."""
    ranks = pd.DataFrame(rows.round(PLACES)).rank(axis=1).to_numpy()
    return np.asarray(ranks - (rows.shape[1] + 1) / 2)


def _ratio(covariance: Floats, variances: Floats) -> Floats:
    return np.asarray(
        (covariance / np.sqrt(np.where(variances > 0, variances, np.nan))).clip(-1, 1)
    )
