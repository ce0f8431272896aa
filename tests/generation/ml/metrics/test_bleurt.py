"""On a tiny BERT with one output, which is BLEURT's architecture, and random weights."""

import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification, BertModel, BertTokenizer

from generation.ml.metrics.catalog import Settings
from generation.ml.metrics.measuring import measure
from generation.ml.options import ModelError

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "ferry", "sails", "today", "sank"]
TOKENIZER = BertTokenizer(vocab={word: number for number, word in enumerate(WORDS)})


def saved(folder, architecture=BertForSequenceClassification, outputs=1):
    config = BertConfig(
        vocab_size=len(WORDS),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=32,
        num_labels=outputs,
        initializer_range=0.8,
    )
    torch.manual_seed(0)
    network = architecture(config).eval()
    network.save_pretrained(folder)
    TOKENIZER.save_pretrained(folder)
    return network


def bleurt(folder, summaries, references):
    return measure("bleurt", summaries, references, Settings(bleurt_model=str(folder)))["bleurt"]


def test_a_score_is_the_output_for_reference_then_summary_unclipped(tmp_path):
    network = saved(tmp_path)

    def rating(first, second):
        inputs = TOKENIZER(first, second, return_token_type_ids=True, return_tensors="pt")
        return 100 * network(**inputs).logits.item()

    short, long, summary = "ferry sails", "the ferry sails today", "the ferry sank"
    measured = bleurt(tmp_path, [summary, " ", "sank"], [[long], [long], [long, short]])
    expected = [rating(long, summary), 0, max(rating(long, "sank"), rating(short, "sank"))]
    assert measured.values == pytest.approx(expected, abs=1e-2)
    assert rating(summary, long) != pytest.approx(expected[0], abs=1)
    assert not all(0 <= value <= 100 for value in expected)


def test_a_pair_too_long_for_the_model_and_a_lone_empty_summary_are_scored(tmp_path):
    saved(tmp_path)
    assert len(bleurt(tmp_path, ["ferry " * 99], [["sails " * 99]]).values) == 1
    # It reads 30 tokens, of which three are its own.
    assert bleurt(tmp_path, ["ferry " * 13, "ferry " * 12], [["sails " * 15]] * 2).cut == {0}
    assert bleurt(tmp_path, [""], [["sails"]]).values == [0]


@pytest.mark.parametrize(
    ("checkpoint", "cause"),
    [({"architecture": BertModel}, "no weights for classifier"), ({"outputs": 3}, "3 outputs")],
)
def test_a_checkpoint_without_a_head_of_one_output_is_refused(tmp_path, checkpoint, cause):
    saved(tmp_path, **checkpoint)
    with pytest.raises(ModelError, match=cause):
        bleurt(tmp_path, ["ferry"], [["ferry"]])


def test_a_head_that_does_not_fit_its_configuration_is_refused(tmp_path):
    config = saved(tmp_path, outputs=3).config
    config.num_labels = 1
    config.save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="no weights for classifier"):
        bleurt(tmp_path, ["ferry"], [["ferry"]])
