"""A linear score over a candidate's features, fitted to verdicts within each set.

Only the order within a set matters for a pick. So the model is a logistic regression on the
differences between a source's admissible and other candidates, and each source counts once.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from generation.ml.selectors.features import NAMES, Features

Floats = NDArray[np.float64]

DEFAULT_FILE = Path(__file__).with_name("default.json")
FOLDS = 10


@dataclass(frozen=True)
class Judged:
    """One source's candidates that have a verdict."""

    source: str
    features: Floats  # [candidates, features]
    admissible: NDArray[np.bool_]


@dataclass(frozen=True)
class Ranker:
    weights: Mapping[str, float]

    @classmethod
    def default(cls) -> "Ranker":
        return cls(json.loads(DEFAULT_FILE.read_text())["weights"])

    @property
    def vector(self) -> Floats:
        return np.array([self.weights.get(name, 0.0) for name in NAMES])

    def pick(self, features: Floats) -> int:
        return int((features @ self.vector).argmax())


def matrix(features: Sequence[Features]) -> Floats:
    return np.array([[one[name] for name in NAMES] for one in features], dtype=float)


def fit(sets: Sequence[Judged], start: Ranker, pull: float) -> Ranker:
    """`pull` is an L2 penalty towards the weights of `start`, worth about that many sources."""
    from scipy import optimize, special  # here, since it would add 35 MB to every web process

    gaps = [
        (one.features[one.admissible][:, None] - one.features[~one.admissible]).reshape(
            -1, len(NAMES)
        )
        for one in sets
        if one.admissible.any() and not one.admissible.all()
    ]
    if not gaps:
        return start
    spread = np.concatenate([one.features for one in sets]).std(axis=0)
    spread[spread < 1e-6] = 1
    rows = np.concatenate(gaps) / spread
    counts = np.concatenate([np.full(len(gap), 1 / len(gap)) for gap in gaps])
    prior = start.vector * spread

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        margins, away = rows @ weights, weights - prior
        loss = pull / 2 * away @ away - counts @ special.log_expit(margins)
        return loss, pull * away - rows.T @ (counts * special.expit(-margins))

    weights = optimize.minimize(loss_and_gradient, np.zeros(len(NAMES)), jac=True, tol=1e-8).x
    return Ranker(dict(zip(NAMES, (weights / spread).round(4).tolist(), strict=True)))


def folds(sets: Sequence[Judged], seed: int) -> NDArray[np.int64]:
    """Each set's fold. Sets with the same source share one."""
    names, source = np.unique([one.source for one in sets], return_inverse=True)
    return np.random.default_rng(seed).permutation(len(names))[source] % FOLDS


def held_out_picks(sets: Sequence[Judged], start: Ranker, pull: float, seed: int) -> list[int]:
    """Each set's pick by a ranker that was fitted to the other folds."""
    fold = folds(sets, seed).tolist()
    rankers = {
        held: fit([one for one, own in zip(sets, fold, strict=True) if own != held], start, pull)
        for held in set(fold)
    }
    return [rankers[own].pick(one.features) for one, own in zip(sets, fold, strict=True)]
