"""A model's figures beside people's on the same items, with intervals over sources."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from annotation.deferred import pd
from annotation.stats.agreement import squared_distances
from annotation.stats.ballots import Ballots, Codes, Floats, sum_by, sum_by_both
from annotation.stats.intervals import UNDEFINED, Estimate, of_sums, shares
from annotation.stats.paired import PLACES


class Beside(NamedTuple):
    people: Estimate = UNDEFINED
    model: Estimate = UNDEFINED
    gap: Estimate = UNDEFINED  # the model's less the people's

    @property
    def side(self) -> int:
        """1 or -1 if the gap's whole interval lies on that side of 0, and otherwise 0."""
        low, high = (round(end or 0, PLACES) for end in (self.gap.low, self.gap.high))
        return (low > 0) - (high < 0)


class Closeness(NamedTuple):
    """How two people agree, and how the model agrees with one."""

    items: int = 0
    same: Beside = Beside()  # the share of pairs with the very same answer; it has no gap
    kappa: Beside = Beside()


def closeness(people: Ballots, model: Codes, *, is_mirrored: bool = False) -> Closeness:
    """`model` has the model's label for each vote. Every item weighs the same.

    Items with one vote enter only if no item has two. On a scale, kappa has quadratic weights.
    If the labels are `is_mirrored`, as a, tie and b are, chance gives both ends the same share.
    """
    is_kept = (model >= 0) & (people.panel > 1)
    is_kept = is_kept if is_kept.any() else model >= 0
    if not is_kept.any():
        return Closeness()
    sources = np.unique(people.sources[is_kept], return_inverse=True)[1]
    shape, weights = (sources.max() + 1, len(people.scale)), 1 / people.panel[is_kept]
    others, distances = np.maximum(people.panel - 1, 1), people.distances
    unlike = people.panel - people.matching
    apart = squared_distances(people, people.positions) if people.is_ordered else unlike
    per_vote = (
        *(people.panel > 1, (people.matching - 1) / others, people.labels == model),
        *(apart / others, distances[people.labels, model]),
    )
    paired, same, same_as_model, *sums = (
        sum_by(sources, weights * own[is_kept], shape[0]) for own in per_vote
    )
    counts = [sum_by_both(sources, own[is_kept], weights, shape) for own in (people.labels, model)]
    if is_mirrored:
        counts = [(own + own[:, ::-1]) / 2 for own in counts]
    items = sum_by(sources, weights, shape[0]).round()

    def kappas(totals: Floats) -> Floats:
        among, with_model, pairs = totals[:, :3].T
        theirs, its = np.split(totals[:, 3:], 2, axis=1)
        by_chance = [(theirs @ distances * own).sum(axis=1).round(PLACES) for own in (theirs, its)]
        by_chance = [np.where(own > 0, own, np.nan) for own in by_chance]
        of_people = 1 - among * pairs / np.where(pairs > 0, by_chance[0], np.nan)
        of_model = 1 - with_model * theirs.sum(axis=1) / by_chance[1]
        return np.column_stack([of_people, of_model, of_model - of_people]).round(PLACES)

    hits, totals = np.column_stack([same, same_as_model]), np.column_stack([paired, items])
    return Closeness(
        int(items.sum()),
        Beside(*shares(hits.round(PLACES), totals.round())),
        _beside(of_sums(kappas, np.column_stack([*sums, paired, *counts]))),
    )


def means(terms: pd.DataFrame) -> Beside:
    """The sums of the columns `people` and `model`, each over that of `count`, by `source`."""
    rows = terms.groupby("source")[["people", "model", "count"]].sum().query("count > 0")
    if rows.empty:
        return Beside()

    def ratios(totals: Floats) -> Floats:
        people, model, count = totals.T
        return np.column_stack([people / count, model / count, (model - people) / count])

    return _beside(of_sums(lambda totals: ratios(totals).round(PLACES), rows.to_numpy(float)))


def _beside(estimates: list[Estimate]) -> Beside:
    """An interval of no width claims too much, except for a gap that every source shows."""
    people, model, gap = (Estimate(one.value) if one.low == one.high else one for one in estimates)
    return Beside(people, model, estimates[2] if gap.value else gap)
