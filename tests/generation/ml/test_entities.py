import pytest

from generation.ml import entities
from generation.ml.options import ModelError
from tests.support.services import lacking


def test_labels_join_into_names():
    text = "Anil Rao Meera Pune is"
    labels = ["B-PER", "I-PER", "B-PER", "I-LOC", "O"]
    spans = [(0, 4), (5, 8), (9, 14), (15, 19), (20, 22)]
    words = [(*span, label) for span, label in zip(spans, labels, strict=True)]
    assert entities.join(text, words) == [("Anil Rao", "PER"), ("Meera", "PER"), ("Pune", "LOC")]


def test_a_model_that_cannot_load_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(entities, "MODEL", str(tmp_path))
    assert entities.find(["", " "]) == [[], []]  # nothing to read, so nothing is loaded
    with pytest.raises(ModelError, match="cannot load the entity model"):
        entities.find(["Meera is here"])


@pytest.mark.slow
def test_the_real_model_finds_whole_names_even_late_in_a_long_text():
    short = "😂 Priyanka Venkataraman works at Infosys in New Delhi."
    try:
        found = entities.find([short, "", "we met. " * 180 + "Then Rahul came.", short])
    except ModelError:
        lacking(entities.MODEL, "connect to huggingface.co")
    names = [("Priyanka Venkataraman", "PER"), ("Infosys", "ORG"), ("New Delhi", "LOC")]
    assert found == [names, [], [("Rahul", "PER")], names]
