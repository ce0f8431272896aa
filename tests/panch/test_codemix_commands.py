import gzip
import json
import os
import sys
from types import SimpleNamespace

import pytest

import generation.ml

CHAT = {
    "id": "lunch",
    "dialogue": "Asha: Ravi, the train to Pune is late\nRavi: Okay 👍",
    "summary": "Asha's train is late.",
    "translation": "Asha: Ravi, Pune ki train late hai\nRavi: Theek hai 👍",
    "translated_summary": "Asha ki train late hai.",
}


@pytest.fixture
def chats(tmp_path):
    uneven = CHAT | {"id": "uneven", "translation": "Asha: Train late hai"}
    path = tmp_path / "chats.jsonl"
    path.write_text(f"{json.dumps(CHAT)}\n{json.dumps(uneven)}\n")
    return path


@pytest.fixture
def lines(tmp_path):
    path = tmp_path / "chat.txt"
    path.write_text("😂 kal office, aaj nahi\n\nsee you\n")
    return path


def languages(outcome):
    return [[t["language"] for t in json.loads(row)["tokens"]] for row in outcome.out.splitlines()]


def test_tag_gives_a_row_for_each_utterance(panch, lines):
    done = panch("tag", lines)
    assert languages(done) == [["other", "hi", "en", "other", "hi", "hi"], ["en", "en"]]
    last = json.loads(done.out.splitlines()[1])
    assert (last["place"], last["tagger"], last["tokens"][0]["text"]) == ("line 3", "model", "see")


def test_the_paper_tagger_needs_a_source(panch, lines, tmp_path):
    refused = panch("tag", lines, "--tagger", "paper")
    assert (refused.code, refused.out) == (1, "")
    assert "line 1: it has no English source" in refused.err
    table = tmp_path / "pairs.csv"
    table.write_text("text,source\noffice time,office hours\n")
    assert languages(panch("tag", table, "--tagger", "paper")) == [["en", "hi"]]


def test_codemix_reports_turns_and_summaries_apart_and_names_uneven_chats(panch, chats):
    done = panch("codemix", chats, "--json")
    report = json.loads(done.out)
    assert (report["tagger"], report["entities"]) == ("paper", "speaker names")
    assert (report["conversations"], report["utterances"]) == (1, 2)
    assert (report["cmi"], report["c_avg"]) == (20, 25)  # E H E E H, then H H
    assert (report["summaries"]["utterances"], report["summaries"]["cmi"]) == (1, 50)
    assert "id uneven" in done.err
    assert panch("codemix", chats, "--strict").code == 1


def test_codemix_prints_a_table(panch, chats):
    rows = [row.split() for row in panch("codemix", chats, "--tagger", "model").out.splitlines()]
    assert rows[0][:2] == ["Tagger:", "model."]
    assert ["turns", "summaries"] in rows
    assert ["Utterances", "2", "1"] in rows


def test_codemix_splits_drafted_from_free_even_in_a_pipe(panch):
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as pipe:
        for group in ("drafted", "free", "control", None):
            print(json.dumps(CHAT | {"id": str(group), "draft_group": group}), file=pipe)
    with os.fdopen(reading):
        done = panch("codemix", f"/dev/fd/{reading}", "--format", "jsonl")
    rows = [row.split() for row in done.out.splitlines()]
    assert ["drafted", "free", "control"] in rows
    assert ["Utterances", "2", "4", "2"] in rows


def test_codemix_uses_ner_when_asked_and_says_so(panch, chats, monkeypatch):
    def find(texts):
        return [[("Pune", "LOC")] if "Pune" in text else [] for text in texts]

    fake = SimpleNamespace(MODEL="some/ner", find=find)
    monkeypatch.setitem(sys.modules, "generation.ml.entities", fake)
    monkeypatch.setattr(generation.ml, "entities", fake, raising=False)
    report = json.loads(panch("codemix", chats, "--ner", "--json").out)
    assert report["entities"] == "speaker names and some/ner"
    assert report["entity_types"] == {"LOC": 1, "PER": 1}


def test_a_trained_tagger_can_be_used(panch, tmp_path, lines):
    pairs = "en_query\tcs_query\nnot the office today\taaj office nahi\n"
    (tmp_path / "top_train.tsv").write_text(pairs)
    (tmp_path / "top_test.tsv.gz").write_bytes(gzip.compress(pairs.encode()))
    (tmp_path / "hindi_words.txt").write_text("kal\nghar\nkhaana\n")
    out = tmp_path / "tagger"
    assert panch("train", "tagger", tmp_path, "--out", out).code == 0
    assert languages(panch("tag", lines, "--model", out))[0][2:] == ["en", "other", "hi", "hi"]
    assert "is not empty" in panch("train", "tagger", tmp_path, "--out", out).err


def test_missing_training_data_and_broken_models_are_named(panch, tmp_path, lines):
    untrained = panch("train", "tagger", tmp_path, "--out", tmp_path / "tagger")
    assert untrained.code == 1
    assert "top_train.tsv: No such file" in untrained.err
    (tmp_path / "tagger.npz").write_text("not weights")
    assert "holds no usable tagger.npz" in panch("tag", lines, "--model", tmp_path).err
