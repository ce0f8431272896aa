"""How far annotators agree on one question. docs/reference/methods.md gives the formulas."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.stats import remarks, sparse
from annotation.stats.ballots import MAX_LABELS, Ballots, Codes, Floats, sum_by, sum_by_both
from annotation.stats.intervals import UNDEFINED, Estimate, bootstrap, bundles, shares
from annotation.stats.remarks import Remark

# The rule of three: a sample with no item of some kind is consistent with having missed three.
# Intervals are widened to allow for that many, or for a whole source of a rare category.
UNSEEN_ITEMS = 3


@dataclass(frozen=True)
class Agreement:
    items: int
    paired_items: int  # those with two or more votes, on which agreement rests
    annotators: int
    votes: int
    sources: int
    label_shares: dict[Any, Estimate]  # of all votes, in the scale's order
    observed: Estimate = UNDEFINED
    fleiss_kappa: Estimate = UNDEFINED
    alpha: Estimate = UNDEFINED  # at the ballots' level
    ac1: Estimate = UNDEFINED
    ac2: Estimate = UNDEFINED  # quadratic, for ordered levels only
    remarks: tuple[Remark, ...] = ()  # each prints as its sentence

    @property
    def yes_rate(self) -> Estimate:
        """The share of votes for the top of the scale."""
        return next(reversed(self.label_shares.values()), UNDEFINED)

    @property
    def is_at_chance(self) -> bool:
        return any(remark.code == "chance" for remark in self.remarks)


def agreement(ballots: Ballots, *, seed: int = 0) -> Agreement:
    """Items may have unequal numbers of votes.

    For one item voted (no, no) and one (no, yes), observed agreement is 1/2, kappa -1/3,
    alpha 0 and AC1 1/5.
    """
    rows = bundles(len(ballots.source_ids), seed)[ballots.sources]
    found = Agreement(
        items=len(ballots.item_ids),
        paired_items=int((np.bincount(ballots.items) > 1).sum()),
        annotators=len(ballots.annotator_ids),
        votes=len(ballots),
        sources=len(ballots.source_ids),
        label_shares=dict(zip(ballots.scale, _label_shares(ballots, rows, seed), strict=True)),
    )
    if not found.paired_items:
        return found
    places = _alpha_places(ballots)
    extremes, height = _extreme_items(ballots), int(rows.max()) + 1
    table = _sums([(ballots, rows), (extremes, height + extremes.items)], places)
    sums, unseen = table[:height], table[height:]
    informative = int((sums[:, 0] > 0).sum())
    cluster = 0 if ballots.is_ordered else found.paired_items / found.sources
    missed = np.array([[max(UNSEEN_ITEMS, cluster)], [UNSEEN_ITEMS]])
    observed, kappa, alpha, ac1, ac2 = bootstrap(
        partial(_coefficients, ballots),
        sums,
        sources=informative,
        unseen=unseen * missed,
        seed=seed,
    )
    said = remarks.on_agreement(
        found.label_shares,
        alpha,
        ac2 if ballots.is_ordered else ac1,
        ballots.is_ordered,
        informative,
    )
    return replace(
        found, observed=observed, fleiss_kappa=kappa, alpha=alpha, ac1=ac1, ac2=ac2, remarks=said
    )


def squared_distances(ballots: Ballots, places: Floats) -> Floats:
    """For each vote, the sum of its squared distances to the other votes on its item."""
    own = places[ballots.labels]
    total = ballots.panel * own**2 - 2 * own * ballots.item_total(own) + ballots.item_total(own**2)
    return np.where(ballots.matching == ballots.panel, 0, total)  # exactly 0 if unanimous


def _label_shares(ballots: Ballots, rows: Codes, seed: int) -> list[Estimate]:
    size = len(ballots.scale)
    if size > MAX_LABELS and len(ballots):  # a slider's single values need no intervals
        return list(map(Estimate, (sum_by(ballots.labels, None, size) / len(ballots)).tolist()))
    votes = sum_by_both(rows, ballots.labels, None, (int(rows.max(initial=0)) + 1, size))
    return shares(votes, votes.sum(axis=1), seed=seed)


def _alpha_places(ballots: Ballots) -> Floats:
    """Label positions for alpha. Ordinal alpha uses mid-ranks, held fixed across resamples.

    The commonest label is at 0, so that sums of squares lose no precision where votes bunch.
    """
    counts = sum_by(ballots.labels, ballots.panel > 1, len(ballots.scale))
    is_ranked = ballots.level == "ordinal"
    places = (counts.cumsum() - counts / 2) / counts.sum() if is_ranked else ballots.positions
    return np.asarray(places - places[counts.argmax()])


def _sums(parts: list[tuple[Ballots, Codes]], places: Floats) -> Floats:
    """The sums that `_coefficients` unpacks. A part is some votes, with the row of each."""
    rows = np.concatenate([own for _, own in parts])
    labels = np.concatenate([ballots.labels for ballots, _ in parts])
    panel = np.concatenate([ballots.panel for ballots, _ in parts])
    shape = (int(rows.max()) + 1, len(places))
    totals = sum(
        np.column_stack([sum_by(own, values, shape[0]) for values in _per_vote(ballots, places)])
        for ballots, own in parts
    )

    def by_label(weights: NDArray[Any]) -> Floats:
        if len(places) <= MAX_LABELS:
            return sum_by_both(rows, labels, weights, shape)
        # Only the sum of these columns' squares is used, and fewer columns can give that.
        return sparse.narrowed(sparse.matrix(rows, labels, weights, shape))

    paired = sum_by(rows, (panel > 1) / panel, shape[0]).round()
    pooled = [] if parts[0][0].is_ordered else [by_label(1.0 * (panel > 1))]
    return np.column_stack([paired, totals, by_label(1 / panel), *pooled])


def _per_vote(ballots: Ballots, places: Floats) -> list[Floats]:
    panel, others = ballots.panel, np.maximum(ballots.panel - 1, 1)
    differing = for_alpha = for_ac2 = (panel - ballots.matching) / others
    if ballots.is_ordered:
        for_alpha = squared_distances(ballots, places) / others
        for_ac2 = squared_distances(ballots, ballots.positions) / others
    moments = [(panel > 1) * places[ballots.labels] ** power for power in range(3)]
    return [differing / panel, for_alpha, for_ac2 / panel, 1 / panel, *moments]


def _coefficients(ballots: Ballots, sums: Floats) -> Floats:
    """Observed agreement, then kappa, alpha, AC1 and AC2: 1 - observed / chance disagreement."""
    paired, split, alpha_split, ac2_split, items, votes, total, squares = sums[:, :8].T
    by_label = np.split(sums[:, 8:], 1 if ballots.is_ordered else 2, axis=1)
    variety = 1 - (by_label[0] ** 2).sum(axis=1) / items**2
    size = max(len(ballots.scale), 2)
    # The distances between all pairs of votes: `most`, less a part that cancels it if all agree.
    if ballots.is_ordered:
        most, alike = 2 * votes * squares, 2 * total**2
    else:
        most, alike = votes**2, (by_label[1] ** 2).sum(axis=1)
    alpha_chance = np.where(most - alike > 1e-12 * most, most - alike, np.nan) / (votes - 1)
    weights = len(ballots.scale) ** 2 * (1 - 2 * ballots.positions.var())  # of all pairs of labels
    ac2 = 1 - ac2_split / paired / (1 - weights * variety / (size * (size - 1)))
    return np.column_stack(
        [
            np.maximum(1 - split / paired, 0),
            1 - split / paired / np.where(variety > 1e-12, variety, np.nan),
            1 - alpha_split / alpha_chance,
            1 - split / paired / (1 - variety / (size - 1)),
            ac2 if ballots.is_ordered else np.full(len(sums), np.nan),
        ]
    )


def _extreme_items(ballots: Ballots) -> Ballots:
    """Two made-up items to widen intervals: one unanimous for the rarest label, one split."""
    votes = np.bincount(ballots.items)
    size = round(votes[votes > 1].mean())
    counts = np.bincount(ballots.labels, minlength=len(ballots.scale))
    commonest = int(counts.argmax())
    used = np.flatnonzero(counts)
    rarest = used[counts[used].argsort(kind="stable")[0]]
    other = rarest if rarest != commonest else (commonest + 1) % len(counts)
    labels = [rarest] * size + [(commonest, other)[index % 2] for index in range(size)]
    return Ballots.of(
        items=np.repeat([0, 1], size),
        annotators=np.tile(np.arange(size), 2),
        labels=[ballots.scale[label] for label in labels],
        scale=ballots.scale,
        level=ballots.level,
    )
