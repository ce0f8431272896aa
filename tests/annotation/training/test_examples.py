import pytest

from annotation.accounts import members
from annotation.models import Translation
from annotation.setup import campaigns
from corpora.chats import import_chats
from corpora.models import Corpus
from generation.models import Run, System, Training
from generation.systems import writing
from tests.annotation.api.calling import as_lead
from tests.support import study, uploads
from tests.support.people import client_of
from tests.support.training import TEST, TRAIN, VAL, chats, rows_of, translated_campaign
from tests.support.translation import campaign_of_chats, chat, review, translate, work


@pytest.mark.parametrize(
    ("chosen", "example"),
    [
        ({}, ["h2e", "Host: Kamra {}", "It is {}."]),
        ({"direction": "h2h"}, ["h2h", "Host: Kamra {}", "Yeh {} hai."]),
        ({"direction": "e2e", "data": "corpus"}, ["e2e", "Host: Room {}", "It is {}."]),
    ],
)
def test_a_summariser_gets_the_train_and_validation_splits_only(start, chosen, example):
    model = start(**chosen)
    assert model["sizes"] == {"train": 4, "val": 1, "test": 2}
    assert rows_of(model) == [
        [*(text.format(id) for text in example), id in VAL] for id in TRAIN + VAL
    ]


@pytest.mark.parametrize("chosen", [{"multi_task": True}, {"kind": "translator"}])
def test_no_turn_of_a_test_chat_is_learnt_as_a_translation(start, chosen):
    turns = {text for row in rows_of(start(**chosen)) for text in row[1:3]}
    assert {f"Kamra {id}" for id in TRAIN} <= turns
    assert not {f"Kamra {id}" for id in TEST} & turns


@pytest.mark.parametrize("twin", ["Host: ROOM  {}", "Host: Room{}"])
def test_a_twin_of_a_test_chat_is_left_out_even_before_that_is_translated(sqlite, bases, twin):
    campaign = translated_campaign(chats(TRAIN), slug="twins")
    import_chats("twins", [chat(TEST[0], twin.format(TRAIN[0]))])
    model = as_lead(campaign).post("training/", name="m")
    assert {row[2] for row in rows_of(model)} == {f"It is {id}." for id in TRAIN[1:]}


def test_only_accepted_work_is_learnt_with_members_addresses_masked(sqlite, bases):
    campaign = campaign_of_chats(chats(TRAIN), review_share=1)
    for name in ("a@example.org", "b", "c", "d"):
        translate(study.claim(members.add(campaign, name)), ["a@example.org ko"])
    api, reviewer = as_lead(campaign), members.add(campaign, "ravi", role="reviewer")
    body = {"name": "m"}
    assert "no accepted translations yet" in api.refusal("POST", "training/", body)[1]
    edited, accepted, returned, _ = Translation.objects.order_by("pk")
    review(edited, reviewer, texts=["Sudhara", "Hai."])
    assert "at least two different chats" in api.refusal("POST", "training/", body)[1]
    review(accepted, reviewer)
    review(returned, reviewer, send_back=True, note="Again")
    sources = {row[1] for row in rows_of(api.post("training/", **body))}
    assert sources == {"Host: Sudhara", "Host: xxxxxxxxxxxxx ko"}


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"data": "corpus"}, "chats with a translation and a summary"),
        ({"data": "corpus", "direction": "e2e", "multi_task": True}, "no chat has a translation"),
        ({"kind": "generator"}, "'summarizer', 'translator'"),
        ({"kind": "translator", "multi_view": True}, "only for a summariser"),
        ({"base_model": "folder:t5", "multi_view": True}, "needs a BART"),
        ({"base_model": "folder:roberta"}, "'folder:bart', 'folder:t5'"),
        ({"base_model": "/etc"}, "not one of the available choices"),
        ({"name": " "}, "name: This field is required"),
        ({"name": "a\x1bb"}, "can be printed"),
        ({"epochs": 0}, "epochs"),
    ],
)
def test_bad_choices_are_refused_with_their_cause_and_leave_nothing(api, bases, chosen, cause):
    status, said = api.refusal("POST", "training/", {"name": "m"} | chosen)
    assert (status, cause in said) == (400, True), said
    assert not Training.objects.exists()
    assert not list(bases.glob("trained/*"))


def test_sentences_need_references(sqlite, bases):
    api = as_lead(study.campaign_of(3))
    assert "with a reference summary" in api.refusal("POST", "training/", {"name": "m"})[1]


def test_a_system_skips_the_chats_that_its_model_learnt_under_any_id(sqlite, bases):
    import_chats("own", chats())
    corpus = Corpus.objects.get(slug="own")
    api = as_lead(campaigns.create("own", kind="rating", corpus=corpus))
    model = {"model": f"trained:{api.post('training/', name='m', epochs=1)['id']}", "beam": 1}
    work("training")
    api.post("systems/", **model)
    import_chats("own", [chat("late", f"Host: Room {TRAIN[0]}")])
    work("gpu")
    [system] = api.rows("systems/")
    assert [system[one] for one in ("name", "written", "total", "skipped")] == ["m", 2, 2, 6]
    assert set(corpus.systems.values_list("outputs__document__external_id", flat=True)) == {*TEST}

    import_chats("seen", chats(TRAIN))
    seen = campaigns.create("seen", kind="rating", corpus=Corpus.objects.get(slug="seen"))
    assert "the model was trained on" in as_lead(seen).refusal("POST", "systems/", model)[1]
    assert not seen.corpus.systems.exists()


def test_the_split_changes_until_a_model_rests_on_it(lead, api, start):
    changed = api("PATCH", "training/split/", {"shares": "1/0/0"})
    assert changed["sizes"]["translations"] == {"train": 7, "val": 0, "test": 0}
    assert "three shares" in api.refusal("PATCH", "training/split/", {"shares": "1/2"})[1]
    model = start()
    assert model["sizes"] == {"train": 6, "val": 1, "test": 0}
    assert api.refusal("PATCH", "training/split/", {"seed": 1}) == (
        409,
        "the split cannot change, since a model rests on it",
    )
    page = client_of(lead.person).get("/campaigns/chats/training/").text
    assert "shares of 1/0/0, and seed 0. It is fixed, since a model rests on it." in page
    api("DELETE", f"training/{model['id']}/")
    assert api("PATCH", "training/split/", {"seed": 1})["shares"] == "1/0/0"


def test_an_empty_test_split_is_pointed_out_while_it_can_change(lead, api, start):
    def is_told():
        page = client_of(lead.person).get("/campaigns/chats/training/")
        return "No chat is in the test split" in page.text

    assert not is_told()
    api("PATCH", "training/split/", {"shares": "1/0/0"})
    assert is_told()
    start()
    assert not is_told()


def test_a_model_from_a_multi_view_base_is_called_multi_view(start, bases):
    assert not start("plain", base_model="folder:bart")["multi_view"]
    (bases / "bart" / "segmenter").mkdir()
    assert start(base_model="folder:bart")["multi_view"]


def test_training_and_releases_start_from_each_others_split(campaign, lead, api, start):
    api.post("releases/", name="v1", split="50/25/25", seed=3)
    assert [api.get("training/split/")[one] for one in ("shares", "seed")] == ["50/25/25", 3]
    start()
    page = client_of(lead.person)
    assert "another split" not in page.get("/campaigns/chats/training/").text
    work()
    api.post("releases/", name="v2")
    assert "The release v2 has another split" in page.get("/campaigns/chats/training/").text
    for release in api.rows("releases/"):
        api("DELETE", f"releases/{release['id']}/")
    assert 'value="50/25/25"' in page.get("/campaigns/chats/releases/").text


@pytest.mark.parametrize("what", [["translator"], ["summarizer", "--direction", "h2h"]])
def test_the_command_leaves_the_test_split_out_too(campaign, panch, tmp_path, what):
    done = panch("train", *what, "--campaign", "chats", "--queue", "--out", tmp_path / "out")
    assert "test split: 2." in done.err
    learnt = (tmp_path / "out" / "pairs.json").read_text()
    assert [id for id in TRAIN + VAL + TEST if f"Yeh {id} hai." in learnt] == TRAIN + VAL


def test_the_commands_summariser_skips_its_chats_even_after_the_split_has_changed(
    campaign, panch, tmp_path, bases
):
    options = ["--campaign", "chats", "--base", bases / "t5", "--epochs", 1, "--direction", "h2e"]
    assert panch("train", "summarizer", *options, "--out", tmp_path / "out").code == 0
    slug = panch("campaign", "test-split", "chats", "--split", "0/0/1").out.strip()
    assert panch("systems", "run", "--corpus", slug, "--model", tmp_path / "out").code == 0
    chats = writing.documents_for(System.objects.get())
    assert set(chats.values_list("external_id", flat=True)) == {*TEST}


def test_a_file_of_pairs_can_be_trained_on_before_anything_is_generated(sqlite, bases):
    client = uploads.creator()
    rows = "".join(f"{id},The zoo has {id} goats.,Zoo has {id}\n" for id in TRAIN + TEST)
    campaign = uploads.draft(client, f"id,source,summary\n{rows}", generator="later")
    assert not Run.objects.exists()
    chosen = {"kind": "generator", "data": "corpus", "base_model": "folder:roberta", "name": "m"}
    client.post(f"/campaigns/{campaign.slug}/training/", chosen)
    assert campaign.trained_models.get().sizes == {"train": 4, "val": 0, "test": 2}
    overview = client.get(f"/campaigns/{campaign.slug}/").text
    assert ("Choose a generator" in overview, "as a worker" in overview) == (True, False)
    assert "Generate candidates" in client.get(f"/campaigns/{campaign.slug}/documents/").text
    assert 'value="later"' not in client.get(uploads.send(client, uploads.SENTENCES).url).text
