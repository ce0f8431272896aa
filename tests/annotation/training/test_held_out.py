from annotation.models import Campaign
from corpora.chats import import_chats
from tests.annotation.api.calling import Api
from tests.support.people import lead_of
from tests.support.training import (
    TEST,
    TRAIN,
    chats,
    creating_lead,
    ids_in,
    translate_all,
    translated_campaign,
)
from tests.support.translation import work


def test_the_test_splits_translations_feed_a_system_that_is_scored(lead, api):
    made = api.post("training/test-campaign/")
    testing = Api(lead.person, made["campaign"])
    testing.post("systems/", model="folder:t5", direction="h2h", beam=1)
    work("gpu"), work()
    corpus = Campaign.objects.get(slug=made["campaign"], state="draft", kind="rating").corpus
    fields = ("external_id", "utterances__translation", "translated_summary", "summary")
    assert set(corpus.documents.values_list(*fields)) == {
        (id, f"Kamra {id}", f"Yeh {id} hai.", f"It is {id}.") for id in TEST
    }
    assert {(m["scored"], m["total"]) for m in testing.rows("metrics/computed/")} == {(2, 2)}

    assert "no model may learn" in testing.refusal("POST", "training/", {"name": "m"})[1]
    for either in (api, testing):
        assert either.refusal("PATCH", "training/split/", {"seed": 1})[0] == 409


def test_asking_again_adds_only_what_was_accepted_since(campaign, api):
    first = api.post("training/test-campaign/")
    again = api.post("training/test-campaign/")
    assert (first["added"], again["added"], again["campaign"]) == (2, 0, first["campaign"])
    import_chats("chats", chats([ids_in("test", 3)[-1], ids_in("train", 5)[-1]]))
    work()
    translate_all(campaign, "uma")
    api.post("state/", move="close")
    assert api.post("training/test-campaign/")["added"] == 1
    assert Campaign.objects.count() == 2


def test_each_lead_gets_their_own_if_they_may_create_campaigns(campaign, api):
    first = api.post("training/test-campaign/")
    other = Api(lead_of(campaign, "other").person, "chats")
    assert other.refusal("POST", "training/test-campaign/") == (
        403,
        "an admin has to let you create campaigns",
    )
    creating_lead(campaign, "other")
    assert other.post("training/test-campaign/")["campaign"] != first["campaign"]


def test_the_command_needs_a_test_chat_and_can_choose_the_split(sqlite, panch, tiny_text_model):
    translated_campaign(chats(TRAIN))
    run = ("systems", "run", "--model", tiny_text_model, "--direction", "h2e", "--corpus")
    assert "panch campaign test-split" in panch(*run, "chats").err
    assert "no chat of the test split" in panch("campaign", "test-split", "chats").err
    assert "three shares" in panch("campaign", "test-split", "chats", "--split", "x").err
    slug = panch("campaign", "test-split", "chats", "--split", "0/0/1").out.strip()
    assert "4 chats queued" in panch(*run, slug).err
    assert "not a translation campaign" in panch("campaign", "test-split", slug).err
