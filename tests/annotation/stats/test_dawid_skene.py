import numpy as np
import pytest

from annotation.stats.ballots import Ballots, BallotsError
from annotation.stats.dawid_skene import dawid_skene, plurality


def test_a_plurality_is_empty_on_a_tie():
    ballots = Ballots.of(items="aaaabbc", annotators="wxyzwxw", labels="ppqrpqr")
    assert plurality(ballots).by_item() == {"a": ("p", 0.5), "b": (None, 0.5), "c": ("r", 1)}


def test_dawid_skene_is_empty_on_an_exact_tie():
    ballots = Ballots.of(items="aa", annotators="xy", labels="pq", scale="pqr")
    assert dawid_skene(ballots).by_item() == {"a": (None, pytest.approx(0.5))}


def test_dawid_skene_learns_to_trust_two_careful_people_over_three_who_guess():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=600)
    is_guess = rng.random((600, 5)) < [0.05, 0.05, 0.8, 0.8, 0.8]
    labels = np.where(is_guess, rng.integers(3, size=(600, 5)), truth[:, None])
    items, annotators = np.indices(labels.shape).reshape(2, -1)
    ballots = Ballots.of(items=items, annotators=annotators, labels=labels.ravel())
    assert np.mean(plurality(ballots).labels == truth) < 0.9
    assert np.mean(dawid_skene(ballots).labels == truth) > 0.95
    assert dawid_skene(ballots, rounds=1).labels != dawid_skene(ballots).labels


def test_dawid_skene_refuses_more_labels_than_it_can_model():
    with pytest.raises(BallotsError, match="up to 30 labels, and there are 31"):
        dawid_skene(Ballots.of(items=range(31), annotators=[0] * 31, labels=range(31)))
