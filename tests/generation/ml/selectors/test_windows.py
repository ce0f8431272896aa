"""The quality selector on sources too long for its models. The text is model-written."""

import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from generation.ml import pretrained
from generation.ml.options import ENTAILMENT_MODEL, SUMMARISER
from generation.ml.selectors import entailment, quality, windows

FIRST = "The mayor opened a new library on Monday."
FILLER = " ".join(f"Stall {n} at the market sold onions, as it does every week." for n in range(48))
LAST = "In the evening the judges gave the prize to Meera, and Tomas went home with nothing."
ARTICLE = f"{FIRST} {FILLER} {LAST}"
TRUE, FALSE = "The judges gave the prize to Meera.", "The judges gave the prize to Tomas."


@pytest.mark.parametrize("model", [ENTAILMENT_MODEL, SUMMARISER])
def test_windows_fit_and_hold_every_sentence_whole(selector_models, model):
    tokenizer = AutoTokenizer.from_pretrained(model)
    parts = windows.of(tokenizer, ARTICLE, 200)
    assert all(len(tokenizer.tokenize(part)) <= 200 for part in parts)
    sentences = [f"{one.strip()}." for one in ARTICLE.split(".")[:-1]]
    assert all(any(one in part for part in parts) for one in sentences)
    assert windows.of(tokenizer, FIRST, 200) == [FIRST]


def test_support_in_the_last_window_decides_the_pick(selector_models):
    """The two have the same words of the source, so only the models can tell them apart."""
    [(false, true)] = found = quality.features([(ARTICLE, [FALSE, TRUE])])
    assert false["entailment"] < 0 < true["entailment"]
    assert false["likelihood"] < true["likelihood"]
    assert quality.picks(None, [(ARTICLE, [FALSE, TRUE])], found) == [1]


def test_a_summary_may_draw_on_both_ends_and_is_as_true_as_its_worst_sentence(selector_models):
    texts = [f"{FIRST} {TRUE}", f"{FIRST} {FALSE}"]
    [(true, false)] = entailment.log_odds(ENTAILMENT_MODEL, [(ARTICLE, texts)])
    assert false < 0 < true


def test_a_source_that_fits_is_read_with_the_whole_summary(selector_models):
    source, text = f"{FIRST} {LAST}", f"{FIRST} {FALSE}"
    tokenizer, network = pretrained.shared(
        AutoModelForSequenceClassification, "entailment model", ENTAILMENT_MODEL
    )
    with torch.inference_mode():
        logits = network(**tokenizer(source, text, return_tensors="pt").to(network.device)).logits
    chance = logits.double().softmax(-1)[0, network.config.label2id["entailment"]]
    [[odds]] = entailment.log_odds(ENTAILMENT_MODEL, [(source, [text])])
    assert odds == pytest.approx(float(chance.logit()), abs=1e-3)
