from collections import Counter

import pytest

from annotation import engine
from annotation.kinds.translation import preparation, setup, versions
from annotation.kinds.translation.suggestions import for_task
from annotation.models import Translation
from annotation.monitoring.progress import progress
from annotation.setup import campaigns
from corpora.chats import import_chats
from corpora.errors import Refusal
from corpora.models import Corpus
from generation.models import Job
from tests.support.study import at_once, claim, corpus_of, pass_minutes, record, team
from tests.support.translation import campaign_of_chats, chat, translate, work

pytestmark = pytest.mark.usefixtures("database")
IMPORTED = {"translation": ["5 baje aa rahe ho? 😂", "Haan"], "translated_summary": "Aa raha hai."}


def translate_everything(member):
    done = []
    while not isinstance(assignment := claim(member), engine.Done | engine.Wait):
        done.append(translate(assignment).task.document.external_id)
    return done


def seats_per_task(campaign):
    return Counter(task.seats.count() for task in campaign.tasks.all())


def test_people_wait_until_a_worker_has_made_tasks_with_what_must_survive():
    import_chats("chats", [chat("a", "Host: Guest, call 112 😂 <file_photo>\nGuest: ok")])
    campaign = campaigns.create("chats", kind="translation", corpus=Corpus.objects.get())
    [person] = team(campaign, 1)
    assert claim(person).reason == "preparing"
    work()
    first, second, summary = claim(person).task.translation_source.boxes
    assert {item["text"] for item in first["keep"]} == {"Guest", "112", "😂", "<file_photo>"}
    assert (second["speaker"], summary["text"]) == ("Guest", "The guest is coming.")


def test_chats_imported_later_get_tasks_once_even_from_two_jobs_at_a_time():
    campaign = campaign_of_chats(1)
    import_chats("chats", [chat(number) for number in range(30)])
    Job.objects.create(task=preparation.JOB.name, queue="default", subject=campaign.pk)
    at_once(work, work)
    assert not Job.objects.exclude(state="done").exists()
    assert seats_per_task(campaign) == {1: 30}


def test_chats_come_in_a_random_order_and_each_is_translated_once():
    a, b = team(campaign_of_chats(12), 2)
    order = translate_everything(a)
    assert sorted(order, key=int) == [str(number) for number in range(12)] != order
    assert claim(b) == engine.Done()


def test_a_share_is_translated_twice_by_different_people():
    campaign = campaign_of_chats(10, twice_share=0.3)
    a, b, c = team(campaign, 3)
    assert len(translate_everything(a)) == 10
    assert "Too few people are working" in progress(campaign).warnings[0]
    assert [len(translate_everything(person)) for person in (b, c)] == [3, 0]
    assert progress(campaign).finished_tasks == 10


def test_the_share_can_change_and_keeps_work_that_is_done():
    campaign = campaign_of_chats(10)
    a, b = team(campaign, 2)
    translate_everything(a)
    setup.change(campaign, twice_share=0.5)
    translate(claim(b))
    setup.change(campaign, twice_share=0)
    assert seats_per_task(campaign) == {1: 9, 2: 1}


def test_an_imported_translation_needs_no_translator_also_when_it_comes_later():
    campaign = campaign_of_chats([chat("done", **IMPORTED), chat("later"), chat("open")])
    import_chats("chats", [chat("later", **IMPORTED)])
    work()
    assert translate_everything(*team(campaign, 1)) == ["open"]
    for translation in Translation.objects.filter(assignment=None):
        texts = [segment.text for segment in versions.current_segments(translation)]
        assert texts == [*IMPORTED["translation"], "Aa raha hai."]
    assert Translation.objects.filter(status="imported").count() == 2


def test_a_translator_who_vanishes_holds_one_chat_and_only_for_a_day():
    gone, stays = team(campaign_of_chats(10), 2)
    for _ in range(3):
        translate(claim(gone))
    claim(gone)
    pass_minutes(24 * 60 + 1)
    assert len(translate_everything(stays)) == 7


def test_suggestions_are_the_teams_commonest_from_other_chats_only():
    campaign = campaign_of_chats(["A: Thank you"] * 4 + ["A: thank  you"], twice_share=1)
    [person] = team(campaign, 1)
    texts = ["Dhanyavad", "Shukriya", "Shukriya", "Thank you", "Only here"]
    last = [translate(claim(person), [text]) for text in texts][-1]
    assert for_task(last.task)[0] == ["Shukriya", "Dhanyavad"]
    assert for_task(campaign_of_chats(["A: Thank you"], slug="other").tasks.get())[0] == []


def test_each_kind_refuses_a_corpus_without_its_material():
    with pytest.raises(Refusal, match="no chats"):
        campaigns.create("a", kind="translation", corpus=corpus_of([record("a")]))
    with pytest.raises(Refusal, match="no sentences"):
        campaigns.create("b", kind="admissibility", corpus=campaign_of_chats().corpus)


@pytest.mark.parametrize(
    "change", [{"review_share": 2}, {"twice_share": "nan"}, {"trial_size": -1}]
)
def test_a_setting_out_of_range_is_refused_by_name(change):
    with pytest.raises(Refusal, match=next(iter(change))):
        campaign_of_chats(**change)
