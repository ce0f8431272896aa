import json

import pytest
import torch
from safetensors.torch import load_file
from torch.autograd.graph import saved_tensors_hooks

from generation.ml.options import ModelError
from generation.ml.text_models import callback, examples, tuning
from generation.ml.text_models.examples import Example, Unit
from generation.ml.text_models.model import TextModel
from generation.ml.text_models.settings import TO_ENGLISH, Decoding, Tuning
from generation.ml.training import curves
from tests.support.models import Stopped, Watcher
from tests.support.text_models import ARCHITECTURES, CHATS

# Each is as long as the others in all, or batches of like length would hold one pair only.
PAIRS = [("Om: tea?", "Chai."), ("Dev: a bus", "Bus"), ("Zoya: key", "Lock")]
SOURCES = [source for source, _ in PAIRS]
OWN = Decoding()


@pytest.fixture
def float32(monkeypatch):
    """For a comparison to more digits than bfloat16 has."""
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


def examples_of(repeats=1, validation=PAIRS):
    return [Example("h2e", *pair) for pair in PAIRS] * repeats + [
        Example("h2e", *pair, is_validation=True) for pair in validation
    ]


def train(base, out, rows, *, watcher=None, decoding=OWN, **recipe):
    recipe = Tuning(**{"batch_size": 3, "learning_rate": 1e-2} | recipe)
    watcher = watcher or Watcher()
    return tuning.train(
        rows, out, base=base, task="h2e", decoding=decoding, tuning=recipe, watcher=watcher
    )


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_architecture_learns_its_pairs_and_writes_alike_in_any_batch(
    tiny_text_models, architecture, tmp_path
):
    # The folder alone must bring this prompt back.
    own = Decoding(prompt="{text} =", max_new_tokens=10)
    train(
        tiny_text_models(architecture),
        tmp_path,
        examples_of(100),
        decoding=own,
        epochs=1,
        batch_size=6,
    )
    text_model = TextModel(str(tmp_path))
    assert [one.text for one in text_model.summarise(SOURCES, "h2e", OWN)] == [s for _, s in PAIRS]

    unseen = ["A: x", "Mira: a much longer chat\nOm: yes", "Om: bus"]
    for decoding in (OWN, Decoding(beam=2)):
        alone = [text_model.summarise([chat], "h2e", decoding)[0] for chat in unseen]
        assert text_model.summarise(unseen, "h2e", decoding) == alone


def test_a_causal_model_learns_the_summary_and_not_the_prompt():
    assert tuning.features([5, 6, 7], [8, 0], is_causal=True) == {
        "input_ids": [5, 6, 7, 8, 0],
        "labels": [-100, -100, -100, 8, 0],
    }


def test_the_epoch_that_is_best_on_validation_is_kept(tiny_text_model, tmp_path, float32):
    unlike = ("Om: tea?", "QJXWVPFG" * 4)
    curve = train(tiny_text_model, tmp_path, examples_of(12, validation=[unlike]))
    losses = [loss for _, loss in curve.held_out]
    assert len(losses) == 3
    assert min(losses) < losses[-1] - 0.05

    text_model = TextModel(str(tmp_path))
    layout = text_model.task_format("h2e", OWN)
    source, target = (
        torch.tensor([layout.source(unlike[0])[0]]),
        torch.tensor([layout.target(unlike[1])]),
    )
    loss = text_model.network(input_ids=source, labels=target).loss.item()
    assert loss == pytest.approx(min(losses), abs=1e-3)
    record = json.loads((tmp_path / curves.RECORD).read_text())
    assert record["best_epoch"] == losses.index(min(losses)) + 1
    assert not (tmp_path / curves.TRAINER_FOLDER).exists()


def test_a_run_stopped_within_an_epoch_resumes_to_the_same_weights(
    tiny_text_model, tmp_path, monkeypatch
):
    whole, stopped = tmp_path / "whole", tmp_path / "stopped"
    numbered = [Example("h2e", f"Om: {'x' * (n % 3)} {n}", str(n)) for n in range(21)]
    rows = numbered + examples_of(0)
    curve = train(tiny_text_model, whole, rows, epochs=2)
    with monkeypatch.context() as often:
        often.setattr(callback, "SECONDS_PER_CHECKPOINT", 0)
        with pytest.raises(Stopped):
            train(tiny_text_model, stopped, rows, epochs=2, watcher=Watcher(stop_at=10))
    (stopped / curves.TRAINER_FOLDER / "checkpoint-10").mkdir()  # as if killed while saving

    with pytest.raises(ModelError, match="other data or settings"):
        train(tiny_text_model, stopped, rows[1:], epochs=2)
    watcher = Watcher()
    assert train(tiny_text_model, stopped, rows, epochs=2, watcher=watcher) == curve
    assert "Resuming after step 9." in watcher.told
    expected, found = (load_file(out / "model.safetensors") for out in (whole, stopped))
    assert all(torch.equal(found[name], weight) for name, weight in expected.items())


@pytest.mark.parametrize("name", ["t5", "gpt2", "bart", "multi-view"])
def test_a_large_batch_keeps_less_in_memory_and_learns_the_same(
    name, tiny_text_models, tiny_model, tmp_path, monkeypatch, float32
):
    is_multi_view = name == "multi-view"
    base = tiny_text_models("bart" if is_multi_view else name)
    recipe = {"epochs": 1, "sentence_encoder": tiny_model if is_multi_view else None}
    rows = [Example("h2e", chat["translation"], "Chai.") for chat in CHATS] * 3 + examples_of(0)

    def kept_for_the_backward_pass(out):
        sizes = []
        with saved_tensors_hooks(lambda one: sizes.append(one.numel()) or one, lambda one: one):
            train(base, out, rows, **recipe)
        return sum(sizes), load_file(out / "model.safetensors")

    usual, expected = kept_for_the_backward_pass(tmp_path / "usual")
    monkeypatch.setattr(tuning, "MAX_TOKENS_KEPT", 0)
    sparing, found = kept_for_the_backward_pass(tmp_path / "sparing")
    assert sparing < 0.8 * usual
    torch.testing.assert_close(found, expected)


def test_long_sources_are_cut_and_long_targets_left_out(tiny_text_model, tmp_path):
    rows = [*examples_of(), Example("h2e", "x" * 99, "Cut."), Example("h2e", "Om: hi", "y" * 99)]
    watcher, limits = Watcher(), Decoding(max_new_tokens=20, max_source_tokens=60)
    train(tiny_text_model, tmp_path, rows, decoding=limits, epochs=1, watcher=watcher)
    assert watcher.told[:3] == [
        "Cut to fit --max-source-tokens: 1 of the texts to summarise.",
        "Left out for --max-new-tokens or --max-source-tokens: 1.",
        "Examples for training: 4. For validation: 3.",
    ]


def test_a_loss_that_is_not_finite_stops_the_run(tiny_text_models, tmp_path):
    with pytest.raises(ModelError, match="lower the learning rate"):
        train(tiny_text_models("gpt2"), tmp_path, examples_of(9), learning_rate=1e30)


def test_a_held_out_text_is_never_trained_on_in_any_task_or_spelling():
    units = [
        Unit(text, [Example("h2e", text, "gist"), Example(TO_ENGLISH, text, "words")])
        for n in range(30)
        for text in (f"Om: chat {n}", f"om:  CHAT {n}")
    ]
    validation = examples.hold_out(units, seed=1)
    assert len(validation) == 6
    assert validation == examples.hold_out(units[::-1], seed=1)[::-1]
    assert validation != examples.hold_out(units, seed=2)
    rows = examples.flatten(examples.apart_from(units, validation), validation, "h2e")
    held, trained = (
        {row.source.split()[-1] for row in rows if row.is_validation is side}
        for side in (True, False)
    )
    assert (len(held), len(trained), held & trained) == (3, 27, set())
    assert {row.task for row in rows if row.is_validation} == {"h2e"}
