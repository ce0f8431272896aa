import json
from xml.etree import ElementTree

import pytest

from annotation.accounts import members
from annotation.kinds.translation import analysis, current_texts, setup
from annotation.kinds.translation.analysis import corrections, refresh, report, tagging
from annotation.models import Snapshot, TagCorrection, Tagging, Translation
from generation.ml.options import ModelError
from generation.models import Job
from generation.queue import jobs
from tests.support.study import claim
from tests.support.translation import campaign_of_chats, chat, review, translate, work

CHAT = "Host: Come to the office tomorrow\nGuest: Okay"
TURNS = ["Kal tum office aa jaana", "Okay"]  # H H E H H, and E
PAGE = "/campaigns/chats/statistics/"


def submit(campaign, name="asha", turns=TURNS):
    assignment = claim(members.add(campaign, name))
    translate(assignment, turns)
    return Translation.objects.get(assignment=assignment)


def snapshot():
    work()
    return Snapshot.objects.get().report


def corpus(part="turns"):
    return snapshot()["groups"]["all"][part]


def languages(translation):
    chosen = Translation.objects.filter(pk=translation.pk)
    campaign = chosen.get().task.campaign
    [tagged] = tagging.read(current_texts.load(chosen), campaign.translation_setup)
    return " ".join(token.language for token in tagged.tokens[0])


def correct(translation, start, language):
    reviewer = members.add(translation.task.campaign, "ravi", role="reviewer")
    corrections.correct(
        translation, reviewer, version_number=1, position=0, start=start, language=language
    )


def run_next(find_entities=None):
    job = Job.objects.filter(task=analysis.JOB.name, state="queued").first()
    jobs.run(job.pk, lambda job: refresh.refresh(job, find_entities), worker="test")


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


def test_a_correction_changes_the_statistics_and_outlives_another_tagger(sqlite):
    campaign = campaign_of_chats([CHAT])
    translation = submit(campaign)
    correct(translation, 8, "other")
    correct(translation, 8, "hi")
    assert corpus()["c_avg"] == 0
    setup.change(campaign, tagger="model")
    work()
    assert languages(translation).split()[2] == "hi"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("Arre, aao na aao", "hi other hi hi en"),
        ("AAO aao", "hi en"),
        ("Bas na aao", "hi hi en"),
        ("Aao na", "hi hi"),
        ("Chalo", "hi"),
    ],
)
def test_a_correction_follows_its_word_into_a_later_version(sqlite, later, expected):
    translation = submit(campaign_of_chats([CHAT]), turns=["Aao na aao", "Okay"])
    correct(translation, 7, "en")
    translate(translation.assignment, [later, "Okay"], revision=2)
    assert languages(translation) == expected
    work()
    assert languages(translation) == expected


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


def test_the_page_says_how_to_go_on_when_the_entity_model_cannot_load(sqlite, signed_in):
    campaign = campaign_of_chats([CHAT], uses_ner=True)
    client = signed_in(members.add(campaign, "lata", role="lead"))
    assert "No translations yet" in client.get(PAGE).text
    submit(campaign)
    assert "A worker is tagging 1 translation" in client.get(PAGE).text

    def find(texts):
        raise ModelError("cannot load the entity model")

    run_next(find)
    page = client.get(PAGE).text
    assert "cannot load the entity model" in page
    assert "Find named entities with a model" in page
    assert "A worker is tagging" in client.post(f"{PAGE}refresh/", follow=True).text
    setup.change(campaign, uses_ner=False)
    work()
    assert "15.00" in client.get(PAGE).text


def test_who_sees_the_pages_and_downloads(sqlite, signed_in):
    campaign = campaign_of_chats([CHAT])
    translation = submit(campaign)
    work()
    translator = translation.assignment.member
    reviewer = signed_in(members.add(campaign, "ravi", role="reviewer"))
    outsider = signed_in(members.add(campaign_of_chats(slug="other"), "omar", role="lead"))
    for tail in (
        *("", f"?by={translator.pk}&part=summaries", "?by=nobody&part=x&page=x", "numbers.json"),
        *("charts/c_u.svg", "charts/classes.csv", f"chats/{translation.pk}/"),
    ):
        replies = (
            client.get(PAGE + tail) for client in (reviewer, signed_in(translator), outsider)
        )
        assert [reply.status_code for reply in replies] == [200, 403, 404]
    assert outsider.get(f"/campaigns/other/statistics/chats/{translation.pk}/").status_code == 404
    assert reviewer.get("/campaigns/chats/export/tags.conll").status_code == 403
    assert "Mixed,1,0.5" in reviewer.get(f"{PAGE}charts/classes.csv").text
    assert ElementTree.fromstring(reviewer.get(f"{PAGE}charts/turns.svg").text).tag.endswith("svg")
    numbers = reviewer.get(f"{PAGE}numbers.json?pseudonyms=false").json()
    assert numbers["translators"][0]["name"] == "asha"


def test_a_correction_must_name_a_word_of_the_version_that_stands(sqlite, signed_in):
    campaign = campaign_of_chats([CHAT])
    address = f"{PAGE}chats/{submit(campaign).pk}/"
    reviewer = members.add(campaign, "ravi", role="reviewer")
    good = {"version_number": 1, "position": 0, "tag": "8 hi"}
    assert signed_in(reviewer, enforce_csrf_checks=True).post(address, good).status_code == 403
    client = signed_in(reviewer)
    for bad in ({"tag": "9 hi"}, {"tag": "8 fr"}, {"tag": ""}, {"position": -1}):
        assert client.post(address, good | bad).status_code == 400
    assert client.post(address, good | {"version_number": 2}).status_code == 409
    assert "Corrected by ravi" in client.post(address, good, follow=True).text
    assert TagCorrection.objects.get().author == reviewer
