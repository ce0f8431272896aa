import pytest

from annotation import engine
from annotation.accounts import members
from annotation.errors import Conflict
from annotation.kinds.systems import setup
from annotation.setup import campaigns, lifecycle
from corpora.errors import Refusal
from generation.ml.text_models.settings import Decoding
from generation.models import Job
from generation.systems import registry, writing
from tests.support.rating import (
    TEXTS,
    USUAL,
    add_systems,
    campaign_of,
    corpus_of,
    rate,
    system_names,
)
from tests.support.study import at_once, claim, counted

HINGLISH = ["5 baje aa rahe ho?", "Haan, milte hain"]


def sample(campaign):
    return set(campaign.tasks.values_list("document__external_id", flat=True))


def rated(campaign):
    return set(campaign.system_names().values())


def test_a_hundred_chats_are_drawn_by_the_seed_alone(sqlite):
    one, same = campaign_of(130), campaign_of(130, slug="same")
    assert len(sample(one)) == 100
    assert sample(one) == sample(same)
    setup.change(same, seed=1)
    assert len(sample(same)) == 100
    assert sample(one) != sample(same)


def test_once_work_has_begun_only_the_sample_can_grow(database):
    campaign = campaign_of(8, sample_size=3)
    first = sample(campaign)
    held = claim(members.add(campaign, "asha"))
    for change in ({"seed": 1}, {"sample_size": 2}, {"chosen": campaign.corpus.systems.all()[:1]}):
        with pytest.raises(Conflict, match="larger sample"):
            setup.change(campaign, **change)
    add_systems(campaign.corpus, {"late": "Too late."})
    setup.change(campaign, sample_size=5)
    assert first < sample(campaign) == sample(campaign_of(8, slug="fresh", sample_size=5))
    assert rated(campaign) == set(TEXTS)
    rate(held)
    assert ["asha"] in counted(campaign).values()


def test_until_then_the_tasks_follow_the_systems(database):
    campaign = campaign_of(3)
    add_systems(campaign.corpus, {"partial": "Some."}, ids=[0, 1])
    assert (sample(campaign), rated(campaign)) == ({"0", "1"}, {*TEXTS, "partial"})
    registry.remove(campaign.corpus.systems.get(name="partial"))
    campaign.refresh_from_db()
    assert (campaign.task_count, campaign.seats.count(), rated(campaign)) == (3, 9, set(TEXTS))
    setup.change(campaign, chosen=campaign.corpus.systems.exclude(name="fair"))
    assert rated(campaign) == {"good", "poor"}


def test_a_system_that_people_rate_cannot_be_removed(sqlite):
    campaign = campaign_of()
    claim(members.add(campaign, "asha"))
    with pytest.raises(Refusal, match="begun to rate"):
        registry.remove(campaign.corpus.systems.get(name="poor"))
    assert rated(campaign) == set(TEXTS)


@pytest.mark.parametrize("attempt", range(3))
def test_a_task_that_is_taken_as_a_system_arrives_is_never_lost(postgresql, attempt):
    campaign = campaign_of(2)
    member = members.add(campaign, "asha")
    at_once(lambda: claim(member), lambda: add_systems(campaign.corpus, {"new": "New."}))
    held = claim(member)
    assert set(system_names(held.shown_order).values()) == rated(campaign)
    rate(held, USUAL | {"new": 2})
    assert ["asha"] in counted(campaign).values()


def test_raters_wait_for_a_system_that_is_still_writing(sqlite, tiny_text_model):
    campaign = campaign_of()
    member = members.add(campaign, "asha")
    system = writing.start(campaign.corpus, tiny_text_model, Decoding(), name="slow")
    assert isinstance(claim(member), engine.Wait)
    assert setup.obstacle(campaign) == "it waits for slow to finish"
    registry.remove(system)
    assert len(claim(member).shown_order) == len(TEXTS)


def test_archiving_the_last_campaign_stops_its_systems(sqlite, tiny_text_model):
    campaign = campaign_of()
    writing.start(campaign.corpus, tiny_text_model, Decoding())
    for move in ("close", "archive"):
        lifecycle.move(campaign, move)
    assert Job.objects.get(task=writing.JOB.name).state == "cancelled"


def test_raters_read_the_hinglish_chat_if_every_system_did(sqlite):
    corpus = corpus_of(translation=HINGLISH)
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus)
    add_systems(corpus, direction="h2e")
    assert [text for _, text in campaign.tasks.get().turns] == HINGLISH
    add_systems(corpus, {"english": "A guest."})
    assert campaign.tasks.get().turns[1] == ("Guest", "Yes, see you soon")
    setup.change(campaign, shown="hinglish")
    assert [text for _, text in campaign.tasks.get().turns] == HINGLISH
