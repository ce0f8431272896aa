"""No score hides the texts that a model was trained on."""

import json

import pytest

from annotation.accounts import members
from annotation.kinds.admissibility.release import PUBLICATION
from annotation.models import TrainedModel
from annotation.setup import campaigns, lifecycle
from corpora.chats import import_chats
from corpora.models import Corpus
from generation.ml.text_models.settings import Decoding
from generation.models import Candidate, CandidateSet, Run, Selection
from generation.systems import learnt, writing
from tests.annotation.api.calling import Api
from tests.support import study
from tests.support.people import client_of, lead_of
from tests.support.text_models import CHATS
from tests.support.training import TEST, TRAIN, VAL, chats
from tests.support.translation import chat

pytestmark = pytest.mark.usefixtures("sqlite", "bases")


def summarised_by(folder, records, direction="e2e"):
    import_chats("copy", [*records, chat("new", "Om: Hello", translation=["Namaste"])])
    corpus = Corpus.objects.get(slug="copy")
    system = writing.start(corpus, str(folder), Decoding(), direction=direction)
    return set(writing.documents_for(system).values_list("external_id", flat=True)) - {"new"}


def test_a_copy_that_has_only_the_hinglish_is_skipped(start):
    start()
    copies = [chat(id, f"Host : kamra {id}") for id in TRAIN + VAL + TEST]
    assert summarised_by(TrainedModel.objects.get().folder, copies) == {*TEST}


def test_a_chat_is_skipped_for_its_hinglish_under_other_english(start):
    start()
    copies = [chat(id, "Host: Reworded", translation=[f"Kamra {id}"]) for id in TRAIN + TEST]
    assert summarised_by(TrainedModel.objects.get().folder, copies, "h2e") == {*TEST}


@pytest.mark.parametrize("kind", ["summarizer", "translator"])
def test_a_model_skips_what_it_learnt_from_files(panch, tmp_path, kind):
    for name, own in ("a.jsonl", CHATS[0]), ("b.jsonl", CHATS[1]):
        (tmp_path / name).write_text(json.dumps(own))
    files = (tmp_path / "a.jsonl", "--validation", tmp_path / "b.jsonl")
    assert panch("train", kind, *files, "--queue", "--out", tmp_path / "out").code == 0
    copies = [chat(one["id"], one["dialogue"]) for one in CHATS]
    assert summarised_by(tmp_path / "out", copies) == {"key"}


def test_a_model_skips_what_its_base_learnt(api, start, panch, bases, tmp_path):
    (file := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, CHATS)))
    assert panch("train", "summarizer", file, "--queue", "--out", tmp_path / "first").code == 0
    (tmp_path / "first" / "learnt.json").rename(bases / "t5" / "learnt.json")
    start()
    copies = [*chats(), *(chat(one["id"], one["dialogue"]) for one in CHATS)]
    assert summarised_by(TrainedModel.objects.get().folder, copies) == {*TEST}


def test_results_say_what_a_generator_learnt_and_leave_out_what_a_selector_did(monkeypatch):
    records = [study.record(n, candidates=("One.", "Two."), summary="One") for n in TRAIN + TEST]
    corpus = study.corpus_of(records)
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus, overlap=1)
    study.answer(study.claim(members.add(campaign, "ann")))
    api = Api(person := lead_of(campaign).person)
    page = client_of(person)
    assert "trained on" not in page.get("/campaigns/pilot/results/").text

    made = [api.post("training/", kind=k, name=k)["id"] for k in ("generator", "selector")]
    generator, selector = TrainedModel.objects.order_by("pk")
    Run.objects.update(model=generator.folder, selector=selector.folder)
    Candidate.objects.update(rouge1=1, rouge2=1, rouge_l=1, admissible=True)
    for one in CandidateSet.objects.all():
        one.selections.create(by=Selection.By.OWN, candidate=one.candidates.first())
    lifecycle.move(campaign, "close")
    for id in made:
        api("DELETE", f"training/{id}/")

    warning = "The generator was trained on 4 of the 6 sources, which flatters its results."
    hashed, digest = [], learnt._digest
    monkeypatch.setattr(learnt, "_digest", lambda text: hashed.append(text) or digest(text))
    shown = page.get("/campaigns/pilot/results/").text
    assert f'warning">{warning}' in shown
    assert "trained on 4 of the study" in shown
    assert len(hashed) == 2 * 6  # once for the generator, and once for the selector
    results = api.get("results/")
    assert "trained on 4 of the study's sources" in results["methods"]
    for table in (results["tables"][name] for name in ("outside", "rouge")):
        assert table["note"].endswith(f"sources that it was fitted to: 4. {warning}")
        own = [row for row in table["rows"] if row[table["columns"][0]].startswith("Best quality")]
        assert [row["Sources"] for row in own] == [2]
    assert PUBLICATION.settings(campaign)["generators"][0]["sources_it_was_trained_on"] == 4
