import json

import numpy as np
import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from generation.ml.options import ModelError
from generation.ml.text_models import tuning
from generation.ml.text_models.examples import Example
from generation.ml.text_models.model import TextModel
from generation.ml.text_models.multi_view import stages
from generation.ml.text_models.multi_view.network import NEW_WEIGHTS
from generation.ml.text_models.multi_view.segmenter import Segmenter
from generation.ml.text_models.multi_view.topics import topics
from generation.ml.text_models.settings import Decoding, Tuning
from tests.support.models import Watcher
from tests.support.text_models import CHATS

CHAT = "A: hi\nB: yo\nA: tea?\nB: no"
IN_TWO_WAYS = {"topic": [0, 0, 1, 1], "stage": [0, 1, 1, 3]}
UNDIVIDED = {"topic": [0] * 4, "stage": [0] * 4}


def planted(blocks, seed=0):
    """Turns that lie near one axis for each block."""
    return np.eye(16)[blocks] + np.random.default_rng(seed).normal(0, 0.05, (len(blocks), 16))


@pytest.mark.parametrize("sizes", [(6, 6), (4, 9), (8, 7, 8)])
def test_topics_change_where_the_subject_does(sizes):
    blocks = np.repeat(range(len(sizes)), sizes)
    found = topics(planted(blocks))
    assert set(np.flatnonzero(np.diff(blocks))) <= set(np.flatnonzero(np.diff(found)))
    assert found[-1] <= len(sizes)


@pytest.mark.parametrize("turns", [planted([0]), planted([0, 1]), np.ones((9, 4))])
def test_a_tiny_chat_or_one_repeated_turn_is_one_topic(turns):
    assert topics(turns) == [0] * len(turns)


@pytest.mark.parametrize("seed", range(10))
def test_two_topics_never_begin_on_neighbouring_turns(seed):
    blocks = topics(np.random.default_rng(seed).normal(size=(20, 16)))
    assert (np.bincount(blocks)[1:-1] >= 2).all()


def test_stages_are_learnt_and_never_go_back(tmp_path):
    sizes = np.random.default_rng(0).integers(1, 5, (30, 4))
    model = stages.fit([planted(np.repeat(range(4), own), seed) for seed, own in enumerate(sizes)])
    stages.save(model, tmp_path / "stages.npz")
    saved = stages.load(tmp_path / "stages.npz")

    assert saved.predict(planted([0, 1, 1, 1, 1, 2, 3])).tolist() == [0, 1, 1, 1, 1, 2, 3]
    for unusual in ([3, 3, 3], [3, 2, 1, 0], [0, 3, 0]):
        found = saved.predict(planted(unusual))
        assert found[0] == 0
        assert set(np.diff(found)) <= {0, 1, 2}


@pytest.fixture
def model(tiny_text_models):
    """With random new weights, so that the views weigh differently."""
    model = TextModel(tiny_text_models("bart"), multi_view=True)
    (weigher := model.network.get_submodule(NEW_WEIGHTS)).reset(0)
    torch.nn.init.normal_(weigher.score.weight, std=0.2)
    return model


def ids_of(model, text, views=None):
    return model.task_format("e2e", Decoding()).source(text, views)[0]


@torch.inference_mode()
def logits(model, network, *rows):
    inputs = model.tokens.tokenizer.pad({"input_ids": list(rows)}, return_tensors="pt")
    return network(**inputs, decoder_input_ids=torch.tensor([[2, 0, 40, 50]] * len(rows))).logits


def test_each_view_has_a_marker_before_each_block(model):
    assert model.tokens.tokenizer.decode(ids_of(model, CHAT, IN_TWO_WAYS)) == (
        "<s>A: hi\nB: yo\n<s>A: tea?\nB: no</s><s>A: hi\n<s>B: yo\nA: tea?\n<s>B: no</s>"
    )


def test_two_equal_views_give_plain_barts_logits(model, tiny_text_models):
    plain = AutoModelForSeq2SeqLM.from_pretrained(tiny_text_models("bart")).eval()
    expected = logits(model, plain, ids_of(model, CHAT))
    torch.testing.assert_close(
        logits(model, model.network, ids_of(model, CHAT, UNDIVIDED)), expected
    )
    divided = logits(model, model.network, ids_of(model, CHAT, IN_TWO_WAYS))
    assert not torch.allclose(divided, expected, atol=1e-3)


def test_the_decoder_reads_the_views_by_their_weights(model, tiny_text_models, monkeypatch):
    plain = AutoModelForSeq2SeqLM.from_pretrained(tiny_text_models("bart")).eval()
    first, second = ids_of(model, "A: one"), ids_of(model, "B: another")
    weigher = model.network.get_submodule(NEW_WEIGHTS)
    for weights, alone in (([1.0, 0.0], first), ([0.0, 1.0], second)):
        monkeypatch.setattr(weigher, "forward", lambda _, weights=weights: torch.tensor([weights]))
        found = logits(model, model.network, first + second)
        torch.testing.assert_close(found, logits(model, plain, alone))


def test_padding_changes_nothing(model):
    short = ids_of(model, "A: hi\nB: yo", {"topic": [0, 0], "stage": [0, 2]})
    long = ids_of(model, CHAT, IN_TWO_WAYS)
    alone = torch.cat([logits(model, model.network, row) for row in (short, long)])
    torch.testing.assert_close(logits(model, model.network, short, long), alone)


def test_a_long_chat_is_cut_in_both_views(model):
    task_format = model.task_format("e2e", Decoding(max_source_tokens=10))
    ids, was_cut = task_format.source(CHAT, IN_TWO_WAYS)
    assert was_cut
    assert model.tokens.tokenizer.decode(ids) == "<s>A: hi\nB:</s><s>A: hi\n<s>B</s>"


def test_only_bart_can_be_multi_view(tiny_text_model):
    with pytest.raises(ModelError, match="multi-view needs a BART"):
        TextModel(tiny_text_model, multi_view=True)


@pytest.mark.slow
def test_a_saved_model_has_learnt_and_divides_a_new_chat_as_in_training(
    tiny_text_models, tiny_model, tmp_path
):
    chats, summaries = [chat["translation"] for chat in CHATS], ["Chai.", "Bus", "Lock"]
    rows = [Example("h2e", *pair) for pair in zip(chats, summaries, strict=True)]
    recipe = Tuning(epochs=2, batch_size=3, learning_rate=1e-2, sentence_encoder=tiny_model)
    tuning.train(
        rows * 60 + [row._replace(is_validation=True) for row in rows],
        tmp_path,
        base=tiny_text_models("bart"),
        task="h2e",
        decoding=Decoding(),
        tuning=recipe,
        watcher=Watcher(),
    )
    (as_trained := Segmenter(tiny_model)).fit(chats * 60)
    new = "\n".join(["Om: hi", *chats, "Om: bye"])

    saved = TextModel(str(tmp_path))
    *written, of_new = saved.summarise([*chats, new], "h2e", Decoding(beam=2))

    assert [one.text for one in written] == summaries
    assert of_new.views == as_trained.views(new) == saved.views(new)
    assert len(set(of_new.views["stage"])) > 1
    assert saved.network.get_submodule(NEW_WEIGHTS).score.weight.abs().sum() > 0
    assert json.loads((tmp_path / "training.json").read_text())["recipe"]["label_smoothing"] == 0.1
