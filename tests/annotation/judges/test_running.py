"""A judge's life, while the campaign and the endpoint change around it."""

from dataclasses import replace

import pytest

from annotation.judges import running, standing
from annotation.kinds.systems import setup
from annotation.models import Judge, ModelAnswer
from annotation.questions.definitions import Definitions
from annotation.questions.types import YesNo
from annotation.setup import budgets, endpoints, guidelines, lifecycle, questions
from corpora.errors import Refusal
from generation.models import Endpoint, EndpointUse, Job
from tests.support import rating, translation
from tests.support.judges import ALL_FOURS, judged, rows, shown
from tests.support.study import at_once, with_own_connection
from tests.support.translation import work

OTHER_QUESTIONS = Definitions((YesNo("fluency", "Fluency", "Is it fluent?"),))


@pytest.fixture
def campaign(database, stand_in):
    stand_in.answer = lambda prompt: ALL_FOURS
    stand_in.register(concurrency=1)
    return rating.campaign_of(3, sample_size=2)


def during_the_first_request(stand_in, act):
    def answer(prompt):
        if len(stand_in.bodies) == 1:
            with_own_connection(act)
        return ALL_FOURS

    stand_in.answer = answer


def test_running_again_asks_only_for_faults_and_new_tasks(campaign, stand_in):
    stand_in.answer = lambda prompt: "" if shown(prompt) == "Nobody is." else ALL_FOURS
    assert str(standing.progress(judged(campaign))) == "4 of 6 summaries"
    stand_in.answer = lambda prompt: ALL_FOURS
    setup.change(campaign, sample_size=3)
    judge = judged(campaign)
    assert (len(stand_in.prompts), judge.use.faults.count()) == (6 + 2 + 3, 0)
    assert str(standing.progress(judge)) == "9 of 9 summaries"
    assert running.start(campaign, "endpoint:lab") == (
        judge,
        "The judge lab has answered every task.",
    )


def test_two_clicks_at_once_make_one_judge_and_one_job(campaign):
    at_once(*[lambda: running.start(campaign, "endpoint:lab", name="mine")] * 2)
    jobs = Job.objects.filter(task=standing.JOB.name)
    assert (Judge.objects.count(), EndpointUse.objects.count(), jobs.count()) == (1, 1, 1)


def test_a_click_while_it_runs_adds_no_job_and_new_tasks_are_picked_up(campaign, stand_in):
    def act():
        setup.change(campaign, sample_size=3)
        assert "is under way" in running.start(campaign, "endpoint:lab")[1]

    rating.rate_everything(campaign, "asha")
    during_the_first_request(stand_in, act)
    assert (judged(campaign).answers.count(), len(stand_in.prompts)) == (9, 9)


def test_it_stops_and_carries_on(campaign, stand_in):
    during_the_first_request(stand_in, lambda: running.stop(Judge.objects.get()))
    assert str(standing.progress(judged(campaign))) == "0 of 6 summaries, stopped"
    assert judged(campaign).answers.count() == 6


def test_a_judge_keeps_its_guidelines_and_a_new_one_takes_the_new(campaign, stand_in):
    first = judged(campaign)
    guidelines.revise(campaign, "Be very strict.")
    reworded = [replace(one, wording="How good is it?") for one in campaign.questions]
    questions.replace(campaign, Definitions(tuple(reworded)))
    setup.change(campaign, sample_size=3)
    assert judged(campaign) == first
    assert not any("very strict" in one or "How good" in one for one in stand_in.prompts)
    judged(campaign, name="strict")
    assert all("very strict" in one and "How good" in one for one in stand_in.prompts[9:])
    assert set(rows(campaign, "model-votes", "annotator", "guideline_version")) == {
        ("lab", 1),
        ("strict", 3),
    }


def test_answers_to_other_questions_are_never_read(campaign, stand_in):
    judged(campaign)
    assert "out of date: lab." in questions.replace(campaign, OTHER_QUESTIONS).message
    assert rows(campaign) == []
    with pytest.raises(Refusal, match="now asks other questions"):
        judged(campaign, name="lab")
    stand_in.answer = lambda prompt: {"fluency": True}
    assert judged(campaign) == judged(campaign)
    assert rows(campaign, "model-votes", "annotator", "fluency") == [("lab-2", True)] * 6


@pytest.mark.parametrize(
    "act",
    [
        lambda campaign: questions.replace(campaign, OTHER_QUESTIONS),
        lambda campaign: [lifecycle.move(campaign, move) for move in ("close", "archive")],
        lambda campaign: running.remove(Judge.objects.get()),
        lambda campaign: endpoints.remove(Endpoint.objects.get(), by=None),
    ],
    ids=["other questions", "archived", "judge removed", "endpoint removed"],
)
def test_no_further_text_is_sent_after(campaign, stand_in, act):
    during_the_first_request(stand_in, lambda: act(campaign))
    judge, _ = running.start(campaign, "endpoint:lab")
    work()
    assert (len(stand_in.prompts), standing.JOB.is_active(judge.pk)) == (1, False)


def test_tasks_that_are_drawn_anew_before_its_first_answer_are_judged(campaign, stand_in):
    two = list(campaign.corpus.systems.exclude(name="poor"))
    during_the_first_request(stand_in, lambda: setup.change(campaign, chosen=two))
    judged(campaign)
    assert sorted(rows(campaign, "model-votes", "system")) == [("fair",)] * 2 + [("good",)] * 2
    assert ModelAnswer.objects.count() == 4


def test_a_judges_answers_fix_the_systems_until_it_is_removed(campaign):
    judge = judged(campaign)
    rating.add_systems(campaign.corpus, {"late": "Someone is coming."})
    with pytest.raises(Refusal, match="has begun"):
        setup.change(campaign, seed=5)
    assert (judge.answers.count(), len(set(campaign.system_names().values()))) == (6, 3)
    running.remove(judge)
    assert "late" in campaign.system_names().values()


def test_a_closed_campaign_can_be_judged_and_an_archived_one_cannot(campaign):
    lifecycle.move(campaign, "close")
    assert judged(campaign).answers.count() == 6
    lifecycle.move(campaign, "archive")
    for name in ("lab", "new"):
        with pytest.raises(Refusal, match="is archived"):
            judged(campaign, name=name)


def test_one_judge_never_mixes_two_models(campaign):
    judged(campaign)
    Endpoint.objects.update(model="larger")
    with pytest.raises(Refusal, match="now has another model"):
        judged(campaign, name="lab")
    assert judged(campaign).name == "lab-2"


def test_the_cap_stops_it_and_removing_it_gives_no_tokens_back(campaign):
    budgets.set_cap(campaign, 2000, by=None)
    judge = judged(campaign)
    assert "under its cap" in standing.progress(judge).error
    assert 0 < judge.answers.count() < 6
    running.remove(judge)
    assert (ModelAnswer.objects.count(), EndpointUse.objects.get().tokens > 0) == (0, True)


@pytest.mark.parametrize("name", ["a,b", "two words", "asha", "annotator-0123abcd", "x" * 61])
def test_a_name_is_one_word_and_no_persons(campaign, name):
    rating.rate_everything(campaign, "asha")
    with pytest.raises(Refusal, match="name"):
        judged(campaign, name=name)


def test_a_translation_campaign_has_no_judges(sqlite, stand_in):
    with pytest.raises(Refusal, match="has no questions"):
        judged(translation.campaign_of_chats(["Host: Tea?"]), stand_in.register())
