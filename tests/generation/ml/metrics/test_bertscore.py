import shutil

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from generation.ml.metrics import bertscore
from generation.ml.metrics.catalog import Settings
from generation.ml.metrics.measuring import measure
from generation.ml.options import ModelError
from tests.support.models import SENTENCES, TINY_MAX_TOKENS

SUMMARIES = [" ".join(text.split()[: 2 + n]) for n, text in enumerate(SENTENCES)]
REFERENCES = [[text, *SENTENCES[: n % 2]] for n, text in enumerate(SENTENCES)]


@pytest.fixture
def score(tiny_model):
    def run(summaries, references, model=tiny_model, layer=1, baseline=0.0):
        settings = Settings(
            bertscore_model=str(model), bertscore_layer=layer, bertscore_baseline=baseline
        )
        return measure("bertscore", summaries, references, settings)["bertscore"]

    return run


def test_batches_and_chunks_score_as_one_unpadded_pair_at_a_time(score, tiny_model, monkeypatch):
    tokenizer = AutoTokenizer.from_pretrained(tiny_model, add_prefix_space=True)
    network = AutoModel.from_pretrained(tiny_model)

    def vectors(text):
        inputs = tokenizer(text, return_tensors="pt")
        return network(**inputs, output_hidden_states=True).hidden_states[1][0].detach()

    def f1(summary, reference):
        cosines = torch.cosine_similarity(vectors(summary)[:, None], vectors(reference), dim=2)
        precision, recall = cosines[1:-1].amax(1).mean(), cosines[:, 1:-1].amax(0).mean()
        return float(200 * precision * recall / (precision + recall))

    expected = [max(f1(s, r) for r in own) for s, own in zip(SUMMARIES, REFERENCES, strict=True)]
    assert score(SUMMARIES, REFERENCES).values == pytest.approx(expected, abs=1e-3)
    monkeypatch.setattr(bertscore, "CHUNK", 5)
    backwards = score(SUMMARIES[::-1], REFERENCES[::-1])
    assert backwards.values[::-1] == pytest.approx(expected, abs=1e-3)


def test_a_long_text_is_cut_though_its_tokenizer_declares_no_limit(score):
    long = "The ferry sails. " * TINY_MAX_TOKENS
    measured = score([f"{long} It sank."], [[long]])
    assert measured.values == pytest.approx([100])
    assert f"|tokens:{TINY_MAX_TOKENS}|" in measured.signature
    assert score(["a", long, "a"], [["b"], ["b"], ["b", long]]).cut == {1, 2}


def test_a_baseline_rescales_all_but_an_empty_summary(score):
    pairs = [SUMMARIES[0], SENTENCES[0], ""], [[SENTENCES[0]]] * 3
    raw, rescaled = score(*pairs), score(*pairs, baseline=0.75)
    assert rescaled.values == pytest.approx([4 * (raw.values[0] - 75), 100, 0], abs=1e-3)
    assert "|layer:1|baseline:0.75|" in rescaled.signature


def test_other_weights_under_the_same_name_have_another_signature(score, tiny_model, tmp_path):
    first, same, other = (shutil.copytree(tiny_model, tmp_path / n / "model") for n in "abc")
    AutoModel.from_config(AutoModel.from_pretrained(other).config).save_pretrained(other)
    signatures = [score(["a"], [["b"]], model).signature for model in (first, same, other)]
    assert signatures[0] == signatures[1] != signatures[2]


def test_a_layer_that_is_unknown_or_absent_is_refused(score):
    with pytest.raises(ModelError, match="name one with --bertscore-layer"):
        score(["a"], [["b"]], layer=None)
    with pytest.raises(ModelError, match="has 2 layers, so no layer 3"):
        score(["a"], [["b"]], layer=3)


@pytest.mark.parametrize(
    ("lost", "cause"), [("tokenizer*", "has no tokenizer"), ("*.safetensors", "cannot load")]
)
def test_an_incomplete_folder_is_refused(score, tiny_model, tmp_path, lost, cause):
    folder = shutil.copytree(tiny_model, tmp_path / "model", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(ModelError, match=cause):
        score(["a"], [["b"]], folder)
