"""Bradley-Terry strengths by maximum likelihood. A tie is half a win for each side.

A system that is stronger by d wins with the probability 1 / (1 + exp(-d)). So of two systems with
three wins and one, the strengths are log(3) / 2 and -log(3) / 2.
"""

import numpy as np

from annotation.stats.ballots import Codes, Floats

MAX_STEPS = 200
PRECISION = 1e-11


def strengths(wins: Floats) -> Floats:
    """`wins[i, j]` counts i's wins over j. The systems must be one of `rankable_groups`."""
    found = np.zeros(len(wins))
    for _ in range(MAX_STEPS):
        surplus = (wins - (wins + wins.T) * chances(found)).sum(axis=1)
        step = covariance(wins, found) @ surplus
        # Newton's method, with short steps, since a long one can overshoot on lopsided counts.
        found += step / max(abs(step).max(), 1)
        if abs(step).max() < PRECISION:
            break
    return np.asarray(found - found.mean())


def chances(strengths: Floats) -> Floats:
    """The probability that the row's system beats the column's."""
    return np.asarray((1 + np.tanh(np.subtract.outer(strengths, strengths) / 2)) / 2)


def covariance(wins: Floats, strengths: Floats) -> Floats:
    """The inverse of the Fisher information, for strengths that are centred on 0."""
    expected = chances(strengths)
    weights = (wins + wins.T) * expected * (1 - expected)
    centring = 1 / len(wins)
    return np.asarray(np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + centring) - centring)


def rankable_groups(wins: Floats) -> list[Codes]:
    """The sets within which strengths are finite: a chain of wins leads from each to each."""
    return _components(wins, "strong")


def meeting_groups(wins: Floats) -> list[Codes]:
    """The sets of systems that met, directly or through others."""
    return _components(wins, "weak")


def _components(wins: Floats, connection: str) -> list[Codes]:
    from scipy.sparse import csgraph  # here, since it would slow every start

    count, labels = csgraph.connected_components(wins > 0, connection=connection)
    return sorted((np.flatnonzero(labels == label) for label in range(count)), key=min)
