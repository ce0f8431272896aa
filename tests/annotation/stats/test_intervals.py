import math
from collections import Counter

import numpy as np
import pytest

from annotation.stats.agreement import agreement
from annotation.stats.ballots import Ballots
from annotation.stats.intervals import Estimate, paired_gain, shares
from benchmarks.simulated_votes import Study, ballots_of

RUNS = 200  # so a true 95% comes out within three points or so


def coverage(study, *, by_source=True):
    rng, hits = np.random.default_rng(0), Counter()
    for _ in range(RUNS):
        found = agreement(ballots_of(study.answers(rng), by_source=by_source))
        for name, truth in study.true_values().items():
            hits[name] += getattr(found, name).low <= truth <= getattr(found, name).high
    return {name: count / RUNS for name, count in hits.items()}


@pytest.mark.parametrize("study", [Study(50, yes=0.5, slip=0.05), Study(50, yes=0.965, slip=0.02)])
def test_intervals_hold_the_true_value_about_95_times_in_100(study):
    found = coverage(study)
    assert all(0.91 <= rate <= 0.99 for rate in found.values()), found


def test_resampling_candidates_instead_of_sources_would_not():
    found = coverage(Study(50, yes=0.965, slip=0.02), by_source=False)
    assert found["yes_rate"] < 0.85
    assert found["alpha"] < 0.9


@pytest.mark.parametrize(("sources", "yes"), [(50, 0.5), (100, 0.965), (1500, 0.8)])
def test_shares_of_verdicts_are_covered_too(sources, yes):
    rng, study = np.random.default_rng(0), Study(sources, yes, slip=0, seats=1)
    passed = np.column_stack([study.answers(rng).sum(axis=(1, 2)) for _ in range(RUNS)])
    found = shares(passed, np.full(sources, 7))
    assert 0.91 <= np.mean([share.low <= yes <= share.high for share in found]) <= 0.99


def test_a_share_of_all_or_none_is_as_uncertain_as_its_number_of_sources():
    everything, nothing, undefined = shares([[7, 0, 0]] * 100, [[7, 7, 0]] * 100)
    assert (everything.value, everything.high, nothing.low) == (1, 1, 0)
    assert 1 - everything.low == pytest.approx(nothing.high) == pytest.approx(0.038, abs=0.001)
    assert undefined == Estimate(None, None, None)


def test_four_sources_give_values_and_no_intervals():
    found = agreement(ballots_of(Study(4, 0.5, 0.1).answers(np.random.default_rng(0))))
    assert found.alpha == Estimate(found.alpha.value)
    assert found.yes_rate == Estimate(found.yes_rate.value)


def test_the_seed_decides_the_interval_and_the_order_of_the_votes_does_not():
    votes = ballots_of(Study(30, 0.5, 0.1).answers(np.random.default_rng(0)))
    columns = ("items", "annotators", "labels", "sources")
    backwards = Ballots.of(**{name: getattr(votes, name)[::-1] for name in columns})
    assert agreement(backwards).alpha.low == pytest.approx(agreement(votes).alpha.low)
    assert agreement(votes, seed=1).alpha.low != agreement(votes).alpha.low


@pytest.mark.parametrize(
    ("sources", "win", "loss"),
    [(12, 0.1, 0.02), (20, 0.05, 0.05), (50, 0.2, 0.04), (250, 0.01, 0.01)],
)
def test_a_paired_gains_interval_covers_the_truth(sources, win, loss):
    covered = 0
    for wins in range(min(sources, 40) + 1):
        for losses in range(min(sources - wins, 40) + 1):
            ways = math.comb(sources, wins) * math.comb(sources - wins, losses)
            chance = ways * win**wins * loss**losses * (1 - win - loss) ** (sources - wins - losses)
            found = paired_gain(wins, losses, sources)
            covered += chance * (found.low <= win - loss <= found.high)
    assert covered >= 0.94


def test_three_wins_and_no_losses_are_no_proven_gain():
    assert paired_gain(3, 0, 250).low < 0 < paired_gain(8, 0, 250).low
