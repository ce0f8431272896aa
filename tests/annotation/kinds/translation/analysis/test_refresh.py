import json

import pytest

from annotation.accounts import members
from annotation.kinds.translation import current_texts, setup
from annotation.kinds.translation.analysis import refresh, report, tagging
from annotation.models import Snapshot, Tagging
from tests.support.analysis import CHAT, corpus, run_next, snapshot, submit
from tests.support.translation import campaign_of_chats, chat, review, translate, work


def test_a_submit_is_tagged_with_its_summary_apart(database):
    translation = submit(campaign_of_chats([CHAT]))
    assert (corpus()["utterances"], corpus()["c_avg"], corpus()["cmi"]) == (2, 15, 10)
    assert corpus("summaries")["utterances"] == 1
    assert set(snapshot()["groups"]) == {"all", str(translation.assignment.member_id)}
    assert Tagging.objects.get().tagger == "paper"


def test_the_figures_are_those_of_the_command_on_the_export(sqlite, panch, tmp_path):
    campaign = campaign_of_chats([CHAT, chat("old", CHAT, translation=["Office aao", "Theek"])])
    submit(campaign)
    panch("export", "chats", "--table", "translations", "--out", tmp_path / "all.jsonl")
    printed = json.loads(panch("codemix", tmp_path / "all.jsonl", "--json").out)
    assert printed["conversations"] == 2
    shown = corpus()
    assert shown.pop("intervals") == {}  # two chats are too few
    assert {key: printed[key] for key in shown} == shown


def test_work_sent_back_or_discarded_is_left_out(sqlite):
    campaign = campaign_of_chats([CHAT] * 3, review_share=1)
    _, returned, discarded = (submit(campaign, name) for name in ("asha", "bela", "chand"))
    assert corpus()["conversations"] == 3
    review(returned, members.add(campaign, "ravi", role="reviewer"), send_back=True, note="Again")
    members.remove(discarded.assignment.member, keep_votes=False)
    assert corpus()["conversations"] == 1


def test_only_what_changed_is_tagged_again(sqlite):
    campaign = campaign_of_chats([CHAT] * 2)
    submit(campaign)
    work()
    first = Tagging.objects.get().pk
    submit(campaign)
    work()
    assert Tagging.objects.filter(pk=first).exists()
    setup.change(campaign, tagger="model")
    assert snapshot()["tagger"] == "model"
    assert list(Tagging.objects.values_list("tagger", flat=True)) == ["model"] * 2


def test_two_translations_of_a_chat_are_compared(database):
    campaign = campaign_of_chats([CHAT], twice_share=1)
    submit(campaign)
    second = submit(campaign, "bela")
    assert (snapshot()["agreement"]["chrf"], snapshot()["agreement"]["c_u_gap"]) == (100, 0)
    translate(second.assignment, ["Kal tum daftar aa jaana", "Okay"], revision=2)
    agreement = snapshot()["agreement"]
    assert (agreement["chats"], agreement["c_u_gap"]) == (1, 15)
    assert 30 < agreement["chrf"] < 80


@pytest.mark.parametrize(("module", "step"), [(tagging, "tag"), (report, "of_campaign")])
def test_a_slow_job_does_not_undo_a_later_one(database, monkeypatch, module, step):
    translation = submit(campaign_of_chats([CHAT]))
    real = getattr(module, step)

    def overtaken(*arguments):
        monkeypatch.undo()
        result = real(*arguments)
        translate(translation.assignment, ["Kal daftar aana", "Theek"], revision=2)
        work()
        return result

    monkeypatch.setattr(module, step, overtaken)
    assert corpus()["turn_classes"]["hindi"] == 2
    assert Tagging.objects.get().version_number == 2


def test_a_long_job_reports_what_it_has_and_queues_the_rest(sqlite, monkeypatch):
    campaign = campaign_of_chats([CHAT] * 2)
    submit(campaign), submit(campaign)
    monkeypatch.setattr(refresh, "TAGGING_SECONDS", -1)
    monkeypatch.setattr(current_texts, "PER_CHUNK", 1)
    run_next()
    assert Snapshot.objects.get().report["untagged"] == 1
    assert (snapshot()["untagged"], corpus()["conversations"]) == (0, 2)


def test_entities_are_found_once_for_a_chat(sqlite):
    campaign = campaign_of_chats(["Host: Come to Pune"], uses_ner=True, twice_share=1)
    asked = []

    def find(texts):
        asked.append(texts)
        return [[("Pune", "LOC")] if "Pune" in text else [] for text in texts]

    for name in ("asha", "bela"):
        submit(campaign, name, ["Pune aao"])
        run_next(find)
    assert corpus()["entity_types"] == {"LOC": 2}
    assert len(asked) == 1
