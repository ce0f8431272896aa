import json

import numpy as np
import pytest

from generation.ml import entities
from generation.ml.generator.model import Generator
from generation.ml.options import STARTER, SUMMARISER, ModelError, SelectorRecipe
from generation.ml.selectors import files, lengths, quality, ranker, summariser
from generation.ml.selectors.features import NAMES, features_of
from generation.ml.selectors.training import train
from tests.generation.ml.selectors.test_corruptions import PAIRS
from tests.support.models import Watcher, capitalised_names

SCORES, SIZES = [-2.0, -3.0, -4.4, -9.0], [7, 8, 9, 10]
NOTHING = ranker.Ranker({})


@pytest.mark.parametrize(("predicted", "pick"), [(5, 0), (8, 1), (9, 2), (16, 2)])
def test_the_reward_stops_at_the_predicted_length(predicted, pick):
    assert lengths.by_reward(SCORES, SIZES, predicted) == pick


def test_normalisation_divides_by_a_power_of_the_length():
    assert [lengths.by_normalisation(SCORES, SIZES, p) for p in (0, 1, 3.1, 4)] == [0, 0, 1, 2]


def test_coverage_weighs_early_words_more_and_novelty_goes_by_stems():
    source = "Ferries stopped at dawn."
    first, last = (
        features_of(source, text, entailment=0, likelihood=0) for text in ("Ferry sinks", "At dawn")
    )
    assert (first["coverage"], first["novelty"]) == (0.3787, 0.5)
    assert (last["coverage"], last["novelty"]) == (0.2933, 0)
    assert features_of("...", "!", entailment=0, likelihood=0)["coverage"] == 0


def judged(count, rule):
    rng = np.random.default_rng(0)
    drawn = rng.normal(size=(count, 6, len(NAMES)))
    return [ranker.Judged(f"source {n}", own, rule(own, rng)) for n, own in enumerate(drawn)]


def share(sets, picks):
    return np.mean([one.admissible[pick] for one, pick in zip(sets, picks, strict=True)])


def test_a_fit_finds_the_feature_that_decides():
    sets = judged(60, lambda own, rng: own[:, 2] < -0.3)
    weights = ranker.fit(sets, NOTHING, pull=1).weights
    assert min(weights, key=weights.get) == NAMES[2]
    best = np.mean([one.admissible.any() for one in sets])
    assert share(sets, ranker.held_out_picks(sets, NOTHING, 1, seed=0)) == best


def test_a_held_out_pick_does_not_depend_on_its_own_sources_verdicts():
    sets = judged(12, lambda own, rng: rng.random(6) < 0.5)
    sets += [ranker.Judged(one.source, one.features, one.admissible) for one in sets[:1] * 30]
    flipped = [
        ranker.Judged(one.source, one.features, one.admissible ^ (one.source == "source 0"))
        for one in sets
    ]
    before, after = (ranker.held_out_picks(own, NOTHING, 1, seed=0) for own in (sets, flipped))
    assert before[0] == after[0]
    assert before != after


def test_verdicts_that_never_differ_leave_the_weights_as_they_were():
    start = ranker.Ranker.default()
    assert ranker.fit(judged(5, lambda own, rng: np.ones(6, bool)), start, pull=1) == start


def test_the_default_passes_over_wrong_and_broken_summaries(selector_models):
    source = "The coast guard rescued 52 passengers on Friday after their ferry lost power."
    good = "Coast guard rescues 52 passengers after ferry loses power."
    bad = [
        "Coast guard.",
        "Coast guard fails to rescue 52 passengers after ferry loses power.",
        "Ferry loses power Coast guard rescues 52 passengers after.",
    ]
    assert quality.picks(None, [(source, [*bad, good, good]), (source, [good, *bad])]) == [3, 0]
    sets = [(f"{source} " * 40, [good]), (f"{source} " * 800, [good]), (source, [f"{good} " * 120])]
    assert [quality.reads_in_part(None, *one) for one in sets] == [False, True, True]
    assert 5 <= summariser.predicted_lengths(SUMMARISER, STARTER, [source])[0] <= 20


@pytest.mark.parametrize("architecture", ["paper", "joined"])
def test_a_trained_classifier_prefers_the_reference(
    tiny_model, tmp_path, monkeypatch, architecture
):
    monkeypatch.setattr(entities, "find", capitalised_names)
    recipe = SelectorRecipe(architecture, learning_rate=5e-3, batch_size=4)
    train(PAIRS, tmp_path, recipe=recipe, base=tiny_model, steps=40, watcher=Watcher())
    sets = [(source, ["In Pune.", summary, "x " * 500]) for source, summary in PAIRS]
    assert 0 not in quality.picks(files.read(tmp_path), sets)
    marks = [quality.reads_in_part(files.read(tmp_path), "ferry " * n, ["a"]) for n in (5, 300)]
    assert marks == [False, True]
    assert (
        json.loads((tmp_path / "training.json").read_text())["accuracy"]["all kinds"]["pairs"] == 2
    )
    with pytest.raises(ModelError, match="it is a selector"):
        Generator(str(tmp_path))


@pytest.mark.parametrize(
    "text", ["", "[]", '{"weights": {"luck": 1}}', '{"weights": {"length": NaN}}']
)
def test_a_file_that_is_no_selector_is_refused_by_name(tmp_path, text):
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(ModelError, match=r"mine\.json"):
        files.read(tmp_path / "mine.json")
