"""One label for each item: by plurality, and by Dawid and Skene's (1979) model of annotators."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.stats.ballots import Ballots, BallotsError, Floats, Ids, sum_by, sum_by_both

MAX_LABELS = 30  # each annotator has a confusion matrix of this size squared
MAX_ROUNDS = 100
TOLERANCE = 1e-6  # on the gain in log-likelihood per vote
PSEUDO_COUNT = 0.01  # so that no vote is ever impossible


@dataclass(frozen=True, eq=False)
class Labels:
    """Three parallel sequences. An item's label is None on a tie."""

    item_ids: Ids
    labels: list[Any]
    probabilities: Floats  # of the label; for a plurality, its share of the votes

    def by_item(self) -> dict[Any, tuple[Any, float]]:
        pairs = zip(self.labels, self.probabilities.tolist(), strict=True)
        return dict(zip(self.item_ids, pairs, strict=True))


def plurality(ballots: Ballots) -> Labels:
    """The label with the most votes, which for two labels is the majority."""
    size = len(ballots.item_ids)
    most = np.zeros(size, dtype=np.intp)
    np.maximum.at(most, ballots.items, ballots.matching)
    leads = ballots.matching == most[ballots.items]
    best = np.zeros(size, dtype=np.intp)
    best[ballots.items[leads]] = ballots.labels[leads]
    is_tie = sum_by(ballots.items, leads, size) > most
    share = most / sum_by(ballots.items, None, size)
    return _labels(ballots, np.where(is_tie, -1, best).tolist(), share)


def dawid_skene(ballots: Ballots, rounds: int = MAX_ROUNDS) -> Labels:
    """Expectation-maximisation from the vote shares, so no seed is needed."""
    if not len(ballots):
        return plurality(ballots)
    used, labels = np.unique(ballots.labels, return_inverse=True)
    size, people, items = len(used), len(ballots.annotator_ids), len(ballots.item_ids)
    if size > MAX_LABELS:
        raise BallotsError(f"Dawid-Skene takes up to {MAX_LABELS} labels, and there are {size}")
    answers = ballots.annotators * size + labels
    belief = sum_by_both(labels, ballots.items, 1 / ballots.panel, (size, items))
    previous = -np.inf
    for _ in range(rounds):
        counts = [sum_by(answers, row[ballots.items], people * size) for row in belief]
        confusion = np.reshape(counts, (size, people, size)) + PSEUDO_COUNT  # truth, who, answer
        confusion = np.log(confusion / confusion.sum(axis=2, keepdims=True)).reshape(size, -1)
        scores = np.array([sum_by(ballots.items, row[answers], items) for row in confusion])
        scores += np.log((belief.sum(axis=1, keepdims=True) + PSEUDO_COUNT) / items)
        top = scores.max(axis=0)
        belief = np.exp(scores - top)
        total = belief.sum(axis=0)
        belief /= total
        likelihood = (top + np.log(total)).sum() / len(ballots)
        if abs(likelihood - previous) < TOLERANCE:
            break
        previous = likelihood
    best = belief.max(axis=0)
    is_tie = (belief > best - 1e-9).sum(axis=0) > 1
    return _labels(ballots, np.where(is_tie, -1, used[belief.argmax(axis=0)]).tolist(), best)


def _labels(ballots: Ballots, codes: list[int], probabilities: Floats) -> Labels:
    or_tie = (*ballots.scale, None)
    return Labels(ballots.item_ids, [or_tie[code] for code in codes], probabilities)
