"""Sliders with any number of values, and crowds of any size."""

import tracemalloc
from dataclasses import astuple
from itertools import permutations
from statistics import fmean

import numpy as np
import pytest

from annotation.stats import agreement as agreeing
from annotation.stats import intervals, sparse
from annotation.stats.agreement import agreement
from annotation.stats.annotators import profiles
from annotation.stats.ballots import LEVELS, Ballots
from annotation.stats.pairs import copies

MEASURES = ("observed", "fleiss_kappa", "alpha", "ac1", "ac2")


def slider(items, level, places=2):
    rng = np.random.default_rng(0)
    values = (rng.normal(50, 15, (items, 1)) + rng.normal(0, 3, (items, 3))).round(places)
    values[::4, 1] = values[::4, 0]
    votes = {"items": np.arange(3 * items) // 3, "annotators": np.arange(3 * items) % 3}
    return values, Ballots.of(**votes, labels=values.ravel(), level=level)


@pytest.mark.parametrize("level", LEVELS)
def test_a_slider_has_the_coefficients_of_their_definitions(level):
    values, ballots = slider(150, level)
    every = values.ravel().tolist()
    scale = sorted(set(every))
    assert len(scale) > 300
    rank = {one: sum(v < one for v in every) + every.count(one) / 2 for one in scale}
    distance = {
        "nominal": lambda a, b: a != b,
        "ordinal": lambda a, b: (rank[a] - rank[b]) ** 2,
        "interval": lambda a, b: (a - b) ** 2,
    }[level]
    within = [pair for item in values.tolist() for pair in permutations(item, 2)]
    by_chance = fmean(distance(*pair) for pair in permutations(every, 2))
    observed = fmean(a == b for a, b in within)
    alike = sum((every.count(one) / len(every)) ** 2 for one in scale)

    found = agreement(ballots)
    assert found.alpha.value == pytest.approx(1 - fmean(distance(*p) for p in within) / by_chance)
    assert found.alpha.low < found.alpha.value < found.alpha.high
    assert found.fleiss_kappa.value == pytest.approx((observed - alike) / (1 - alike))
    gwet = (1 - alike) / (len(scale) - 1)
    assert found.ac1.value == pytest.approx((observed - gwet) / (1 - gwet))
    if level != "nominal":
        width = scale[-1] - scale[0]
        gwet *= sum(1 - ((a - b) / width) ** 2 for a in scale for b in scale) / len(scale)
        close = fmean(1 - ((a - b) / width) ** 2 for a, b in within)
        assert found.ac2.value == pytest.approx((close - gwet) / (1 - gwet))


@pytest.mark.parametrize("level", LEVELS)
def test_a_slider_has_the_intervals_that_a_column_for_each_value_gives(monkeypatch, level):
    _, ballots = slider(150, level)
    found = agreement(ballots)
    monkeypatch.setattr(agreeing, "MAX_LABELS", 1000)
    plain = agreement(ballots)
    for name in MEASURES:
        assert astuple(getattr(found, name)) == pytest.approx(astuple(getattr(plain, name)))


def crowd(people):
    """Person n votes on the items n to n + 4, rightly. The last two share 40 more, wrongly."""
    votes = [((n + step) % people, n, (n + step) % 2) for n in range(people) for step in range(5)]
    for item in range(40):
        votes += [(people + item, 3 * item + n, item % 2) for n in range(3)]
        votes += [(people + item, n, 1 - item % 2) for n in (people - 2, people - 1)]
    items, annotators, labels = np.transpose(votes)
    return {"truthful": Ballots.of(items=items, annotators=annotators, labels=labels)}


def test_two_who_copy_are_found_among_20000_people_in_little_memory():
    questions = crowd(20_000)
    copies(crowd(200))  # which imports SciPy
    tracemalloc.start()
    [copy] = copies(questions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert astuple(copy) == (19_998, 19_999, (), 44, 44, 40)
    assert peak < 50_000_000  # a byte for each pair would be 400 MB


def test_each_of_2002_people_has_their_own_profile():
    found = profiles(crowd(2002))
    assert len(found) == 2002
    assert [(found[n].votes, found[n].agreement.value) for n in (0, 1000, 2001)] == [
        (6, pytest.approx(5.5 / 6)),
        (5, 1),
        (45, pytest.approx(15 / 45)),
    ]
    assert (found[1000].yes_rate.value, found[1001].yes_rate.value) == (0.4, 0.6)
    assert [concern.other for concern in found[2001].concerns if concern.other] == [2000]


def test_working_in_blocks_changes_no_figure(monkeypatch):
    def figures():
        return [
            (*astuple(one.agreement), *astuple(one.yes_rate), one.kappa, len(one.concerns))
            for one in profiles(crowd(600)).values()
        ]

    monkeypatch.setattr(sparse, "MAX_TERMS", 100)
    in_blocks = figures()
    monkeypatch.setattr(sparse, "MAX_TERMS", 10**9)
    monkeypatch.setattr(intervals, "COLUMNS_AT_ONCE", 10**9)
    np.testing.assert_allclose(in_blocks, figures(), atol=1e-9)
