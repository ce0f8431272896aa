import json
import random
from dataclasses import replace
from statistics import fmean

import pytest
import torch

from benchmarks.literal_algorithm import generate
from generation.ml.generator import checkpoints, shortlist
from generation.ml.generator.denoising import NOT_SCORED, corrupt, prefix_mask, select_pairs
from generation.ml.generator.model import Generator
from generation.ml.generator.training import train
from generation.ml.options import RECIPES, ModelError, parse_lengths
from generation.ml.training import optimising
from tests.support.models import SENTENCES, Stopped, Watcher

PAIRS = [(sentence, " ".join(sentence.split()[:4])) for sentence in SENTENCES]
QUICK, PAPER = RECIPES["quick"], RECIPES["paper"]


@pytest.fixture(scope="module")
def checkpoint(tiny_model):
    return checkpoints.load(tiny_model)


def test_training_sees_each_view_as_decoding_would_see_it_alone(checkpoint):
    pairs, _ = select_pairs(PAIRS[:3], checkpoint, QUICK)
    batch = corrupt(pairs, checkpoint, replace(QUICK, views=3), 0, random.Random(0))
    log_probs = checkpoint.network(
        input_ids=batch.ids,
        position_ids=batch.positions,
        attention_mask=prefix_mask(batch.segments),
    ).logits.log_softmax(-1)
    for row, pair in enumerate(pairs):
        for view in (1, 2, 3):
            own = batch.segments[row] == view
            alone = generate(checkpoint, pair.source, batch.ids[row, own][:-1].tolist())
            assert torch.allclose(log_probs[row, own][:-1], alone, atol=1e-4)


@pytest.mark.parametrize(("progress", "source_rate", "summary_rate"), [(0, 0.1, 0.9), (1, 0, 0.6)])
def test_the_papers_masking_schedule(checkpoint, progress, source_rate, summary_rate):
    pairs, _ = select_pairs([(s, s[:60]) for s in SENTENCES] * 40, checkpoint, PAPER)
    batch = corrupt(pairs, checkpoint, PAPER, progress, random.Random(0))
    chosen = batch.labels != NOT_SCORED
    source_tokens = sum(len(pair.source) - 2 for pair in pairs)
    summary_tokens = sum(len(pair.summary) for pair in pairs)
    assert chosen[batch.segments == 0].sum() / source_tokens == pytest.approx(source_rate, abs=0.01)
    assert chosen[batch.segments == 1].sum() / summary_tokens == pytest.approx(
        summary_rate, abs=0.02
    )
    masked = (batch.ids[chosen] == checkpoint.vocabulary.mask).float().mean()
    unchanged = (batch.ids[chosen] == batch.labels[chosen]).float().mean()
    assert (masked, unchanged) == pytest.approx((0.8, 0.1), abs=0.02)


def test_pairs_that_share_too_little_are_left_out_and_counted(checkpoint):
    pairs, left_out = select_pairs([PAIRS[0], (SENTENCES[0], "Nothing alike")], checkpoint, QUICK)
    assert len(pairs) == 1
    assert left_out == {"share fewer than 3 words with their source": 1}


@pytest.mark.slow
def test_training_all_weights_learns_to_write_the_summaries(tiny_model, tmp_path):
    recipe = replace(PAPER, batch_size=4, learning_rate=5e-3)
    train(PAIRS[:2], tmp_path, recipe=recipe, base=tiny_model, steps=200, watcher=Watcher())
    generator = Generator(str(tmp_path))
    for source, summary in PAIRS[:2]:
        length = len(generator.checkpoint.vocabulary.summary_ids(summary))
        assert generator.summarize([source], [length], beam=3)[0][0].text == f"{summary}."


def test_an_adapter_lowers_the_loss_and_loads_over_its_base(tiny_model, checkpoint, tmp_path):
    recipe = replace(QUICK, batch_size=4, learning_rate=5e-3)
    train(PAIRS[:2], tmp_path, recipe=recipe, base=tiny_model, steps=60, watcher=Watcher())
    losses = json.loads((tmp_path / "training.json").read_text())["losses"]
    assert fmean(losses[-10:]) < fmean(losses[:10]) - 1

    def log_likelihood(model):
        [pair], _ = select_pairs(PAIRS[:1], model, QUICK)
        log_probs = generate(model, pair.source, [model.vocabulary.mask] * len(pair.summary))
        return log_probs[range(len(pair.summary)), pair.summary].mean()

    assert log_likelihood(checkpoints.load(str(tmp_path))) > log_likelihood(checkpoint) + 1


def test_an_adapter_is_trained_further_and_stays_one_adapter(tiny_model, tmp_path):
    recipe = replace(QUICK, batch_size=4, learning_rate=5e-3)
    first, second = tmp_path / "first", tmp_path / "second"
    began = train(PAIRS[:2], first, recipe=recipe, base=tiny_model, steps=40, watcher=Watcher())
    went_on = train(PAIRS[:2], second, recipe=recipe, base=str(first), steps=3, watcher=Watcher())
    assert went_on.losses[0] < began.losses[0] - 1  # the same batch, with the same masks
    assert checkpoints.locate(str(second)) == (str(second), tiny_model)
    weights = [(out / "adapter_model.safetensors").read_bytes() for out in (first, second)]
    assert weights[0] != weights[1]
    assert len(weights[0]) == len(weights[1])


def test_a_trained_models_shortlist_starts_from_its_summaries(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(shortlist, "SIZE", 30)
    train(PAIRS[:1], tmp_path, recipe=QUICK, base=tiny_model, steps=1, watcher=Watcher())
    trained = checkpoints.load(str(tmp_path))
    assert len(trained.shortlist) == 30
    assert set(trained.shortlist) > set(trained.vocabulary.summary_ids(PAIRS[0][1]))


def test_a_seed_repeats_its_weights(tiny_model, tmp_path):
    revisions = []
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        out = tmp_path / name
        train(PAIRS, out, recipe=QUICK, base=tiny_model, seed=seed, steps=2, watcher=Watcher())
        revisions.append(checkpoints.load(str(out)).revision)
    assert revisions[0] == revisions[1] != revisions[2]


@pytest.mark.parametrize("recipe", [QUICK, PAPER], ids=["adapter", "all weights"])
def test_a_stopped_run_resumes_to_the_same_weights(tiny_model, tmp_path, monkeypatch, recipe):
    def run(folder, watcher, seed=0):
        (out := tmp_path / folder).mkdir(exist_ok=True)
        small = replace(recipe, batch_size=5)
        train(PAIRS, out, recipe=small, base=tiny_model, seed=seed, steps=14, watcher=watcher)
        return checkpoints.load(str(out)).revision, (out / "training.json").read_text()

    unbroken = run("a", Watcher())
    monkeypatch.setattr(optimising, "SECONDS_PER_CHECKPOINT", 0)
    with pytest.raises(Stopped):
        run("b", Watcher(stop_at=10))
    with pytest.raises(ModelError, match="other data or settings"):
        run("b", Watcher(), seed=1)
    assert run("b", watcher := Watcher()) == unbroken
    assert any(told.startswith("Resuming after step") for told in watcher.told)
    assert not (tmp_path / "b" / "checkpoint.pt").exists()


@pytest.mark.slow
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_mixed_precision_learns_and_keeps_float32_weights(tiny_model, tmp_path, monkeypatch, dtype):
    monkeypatch.setattr(optimising, "precision", lambda *_: dtype)
    recipe = replace(PAPER, batch_size=6, learning_rate=5e-3)
    curve = train(PAIRS[:2], tmp_path, recipe=recipe, base=tiny_model, steps=25, watcher=Watcher())
    assert fmean(curve.losses[-5:]) < fmean(curve.losses[:5]) - 1
    assert json.loads((tmp_path / "config.json").read_text())["dtype"] == "float32"


@pytest.mark.parametrize(
    ("feature", "dtype"),
    [("amx_bf16", torch.bfloat16), ("avx512_bf16", torch.bfloat16), ("avx2", torch.float32)],
)
def test_a_cpu_trains_in_bfloat16_only_if_it_has_instructions_for_it(
    tiny_model, tmp_path, monkeypatch, feature, dtype
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {feature: True})
    seen, loss = set(), torch.nn.functional.cross_entropy

    def watched(logits, *more, **named):
        seen.add(logits.dtype)
        return loss(logits, *more, **named)

    monkeypatch.setattr(torch.nn.functional, "cross_entropy", watched)
    train(PAIRS[:1], tmp_path, recipe=QUICK, base=tiny_model, steps=1, watcher=Watcher())
    assert seen == {dtype}


def test_notes_read_well_for_one_pair_and_one_step(tiny_model, tmp_path):
    pairs, watcher = [PAIRS[0], (SENTENCES[0], "Nothing alike")], Watcher()
    train(pairs, tmp_path, recipe=QUICK, base=tiny_model, steps=1, watcher=watcher)
    assert watcher.told[:2] == [
        "Left out the pairs that share fewer than 3 words with their source: 1.",
        "Training on cpu. Pairs: 1. Steps: 1.",
    ]


def test_held_out_sources_are_not_trained_on_even_if_named_twice(tiny_model, tmp_path):
    pairs = [(f"{source} {n}", summary) for source, summary in PAIRS for n in range(9)][:100]
    curve = train(pairs * 2, tmp_path, recipe=QUICK, base=tiny_model, steps=2, watcher=Watcher())
    assert json.loads((tmp_path / "training.json").read_text())["pairs"] == 2 * 98
    assert [step for step, _ in curve.held_out] == [1, 2]


def test_training_on_nothing_is_refused(tiny_model, tmp_path):
    with pytest.raises(ModelError, match="no pair"):
        train([("One.", "Two.")], tmp_path, recipe=QUICK, base=tiny_model, watcher=Watcher())


def test_lengths_are_read_as_ranges_and_lists():
    assert parse_lengths("12, 7-9,8") == [7, 8, 9, 12]


@pytest.mark.parametrize("text", ["", "0", "9-7", "7-65", "seven", "7..9", "1-99999999999"])
def test_bad_lengths_are_refused(text):
    with pytest.raises(ValueError, match="lengths"):
        parse_lengths(text)
