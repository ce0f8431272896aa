"""A tiny RoBERTa with random weights, and the real starter."""

import re
from pathlib import Path

import pytest

from tests.support.services import lacking

SENTENCES_FILE = Path(__file__).parents[2] / "panch" / "demo" / "sentences.txt"
SENTENCES = SENTENCES_FILE.read_text().splitlines()
TINY_MAX_TOKENS = 160


class Stopped(Exception):
    pass


class Watcher:
    """Hears of a training run, and may stop it as Ctrl-C would."""

    def __init__(self, stop_at=None):
        self.stop_at, self.told = stop_at, []

    def tell(self, message):
        self.told.append(message)

    def show(self, curve, seconds_left):
        if len(curve.losses) == self.stop_at:
            raise Stopped


def capitalised_names(texts):
    """Stands in for the entity model, which has tests of its own."""
    return [[(name, "LOC") for name in re.findall(r"(?<= )[A-Z][a-z]+", text)] for text in texts]


def need(*models):
    from huggingface_hub import hf_hub_download

    for model in models:
        try:
            hf_hub_download(model, "model.safetensors")
        except OSError:
            lacking(model, "run the tests once where huggingface.co can be reached")


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    """With no WordNet, and nltk's data in tmp_path."""
    from generation.ml.metrics import wordnet

    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    monkeypatch.setattr(wordnet, "DEBIAN_FOLDER", tmp_path / "absent")
    monkeypatch.setattr(wordnet, "load", wordnet.load.__wrapped__)


@pytest.fixture(scope="session")
def selector_models():
    from generation.ml.options import BASE_MODEL, ENTAILMENT_MODEL, SUMMARISER

    need(BASE_MODEL, ENTAILMENT_MODEL, SUMMARISER)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny-roberta"))


def save_tiny_model(folder):
    import torch
    from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    blank = RobertaTokenizer(vocab={token: i for i, token in enumerate(specials)}, merges=[])
    tokenizer = blank.train_new_from_iterator(SENTENCES, vocab_size=700, show_progress=False)
    tokenizer.save_pretrained(folder)
    config = RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=96,
        max_position_embeddings=TINY_MAX_TOKENS + 2,
        type_vocab_size=1,
        # Wide, so that predictions depend strongly on the context and near ties are rare.
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    RobertaForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def starter():
    import torch

    from generation.ml.generator.model import Generator
    from generation.ml.options import BASE_MODEL, STARTER

    need(BASE_MODEL)
    return Generator(STARTER, torch.device("cpu"))
