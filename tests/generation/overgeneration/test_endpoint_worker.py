"""An endpoint as a generator, from `panch generate` to stored candidates."""

import pytest

from annotation.setup import budgets, campaigns
from corpora.models import Corpus
from generation.endpoints import asking
from generation.models import Candidate, CandidateSet, Endpoint, EndpointUse, Job, Run, Selection
from generation.overgeneration import candidates, runs
from tests.support import articles, study
from tests.support.endpoints import Reply
from tests.support.translation import work

GENERATE = ("generate", "--corpus", "news", "--model", "endpoint:lab")


@pytest.fixture
def lab(database, stand_in):
    assert not articles.imported(articles.sources()).error
    stand_in.register()
    stand_in.answer = articles.overshooting
    return stand_in


def states():
    return dict(CandidateSet.objects.values_list("document__external_id", "state"))


def test_each_length_is_asked_for_in_words_and_nothing_is_assumed_of_the_reply(panch, lab):
    told = panch(*GENERATE, "--lengths", "20,100").err
    assert "The texts go to 127.0.0.1" in told
    assert "6 requests" in told
    assert not lab.bodies
    assert list(Job.objects.values_list("queue", flat=True)) == ["default"]
    work()
    [prompt] = [one for one in lab.prompts if "about 100 words" in one and "a2" in one]
    assert articles.ARTICLE.format("a2") in prompt
    own = Candidate.objects.filter(candidate_set__document__external_id="a2").order_by("position")
    assert [(one.asked_words, one.words) for one in own] == [(20, 23), (100, 103)]
    assert set(Candidate.objects.values_list("length", "score", "order")) == {(None, None, None)}
    assert "lengths 20,100 in words\n  3 of 3 sources ready" in panch("runs").out
    assert "0 sources queued" in panch(*GENERATE, "--lengths", "20,100").err


@pytest.mark.parametrize(("corpus", "lengths"), [("news", [20, 40, 60, 80]), ("s", [6, 9, 12, 15])])
def test_the_default_lengths_suit_the_material(panch, lab, corpus, lengths):
    study.corpus_of([study.record("1", "The zoo reopened.")], slug="s")
    panch("generate", "--corpus", corpus, "--model", "endpoint:lab")
    assert Run.objects.get().lengths == lengths


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--beam 3", "an endpoint takes no --beam"),
        ("--search paper", "an endpoint takes no --search"),
        ("--no-fast", "an endpoint takes no --fast"),
        ("--lengths 1001", "at most 1000"),
        ("--lengths 20-60", "41 lengths"),
        ("--model endpoint:nope", "no endpoint 'nope'; there are lab"),
        ("--model starter --lengths 80", "at most 64"),
    ],
)
def test_what_makes_no_sense_is_refused(panch, lab, flags, cause):
    outcome = panch(*GENERATE, *flags.split())
    assert outcome.code
    assert cause in outcome.err
    assert not Run.objects.exists()


def test_a_preview_gives_the_estimate_and_leaves_nothing(panch, lab):
    assert "12 requests" in panch(*GENERATE, "--preview").err
    assert not any(model.objects.exists() for model in (Run, Job, EndpointUse))


def test_faults_are_listed_by_id_and_only_sources_without_candidates_are_retried(panch, lab):
    def answer(prompt):
        if "a1" in prompt:
            return Reply("")
        is_cut = "a2" in prompt and "40 words" in prompt
        return Reply("The fer", "length") if is_cut else articles.overshooting(prompt)

    lab.answer = answer
    panch(*GENERATE, "--lengths", "20,40,60")
    work()
    assert states() == {"a1": "failed", "a2": "ready", "a3": "ready"}
    kept = Candidate.objects.filter(candidate_set__document__external_id="a2").order_by("position")
    assert [one.asked_words for one in kept] == [20, 60]
    shown = panch("runs").out
    assert "2 of 3 sources ready, 1 of them with fewer candidates than asked for, 1 failed" in shown
    assert shown.count("id a1: the reply was empty") == 1
    assert "id a2: the reply was cut" in shown

    lab.answer, lab.bodies = articles.overshooting, []
    panch("runs", "retry", Run.objects.get().pk)
    work()
    assert ["a1" in one for one in lab.prompts] == [True] * 3
    assert set(states().values()) == {"ready"}
    assert "id a1" not in panch("runs").out


def test_a_job_that_dies_asks_again_only_for_what_was_not_stored(panch, lab, monkeypatch):
    Endpoint.objects.update(concurrency=1)
    publish, calls = candidates.publish, iter(range(99))

    def dying(*given):
        if next(calls) == 1:
            raise MemoryError
        publish(*given)

    monkeypatch.setattr(candidates, "publish", dying)
    panch(*GENERATE, "--lengths", 20)
    work()
    assert [sum(id in one for one in lab.prompts) for id in ("a1", "a2", "a3")] == [1, 2, 1]
    assert Candidate.objects.count() == 3


def test_added_sources_join_the_job_and_a_turn_that_ends_hands_on_the_rest(panch, lab, monkeypatch):
    Endpoint.objects.update(concurrency=1)
    panch(*GENERATE, "--lengths", 20)
    articles.imported(articles.sources(["a4"]))
    panch(*GENERATE, "--lengths", 20)
    assert Job.objects.count() == 1

    def ends_after_two(turn):
        return len(lab.bodies) >= 2 and Job.objects.count() == 1

    monkeypatch.setattr(asking._Turn, "_has_had_its_time", ends_after_two)
    work()
    assert (Job.objects.count(), len(lab.bodies), set(states().values())) == (2, 4, {"ready"})


def test_a_cancelled_run_sends_nothing_and_cannot_go_on_without_its_endpoint(panch, lab):
    panch(*GENERATE)
    number = Run.objects.get().pk
    assert "3 cancelled" in panch("runs", "cancel", number).out
    work()
    Endpoint.objects.all().delete()
    assert "its endpoint has been removed" in panch("runs", "retry", number).err
    lab.register(model="another")
    panch(*GENERATE)
    assert [run.endpoint_use.model for run in Run.objects.order_by("pk")] == [
        "stand-in-1b",
        "another",
    ]
    assert not lab.bodies


def test_a_campaign_made_after_the_run_caps_it(panch, lab):
    panch(*GENERATE)
    campaign = campaigns.create("pilot", kind="admissibility", corpus=Corpus.objects.get())
    budgets.set_cap(campaign, 10, by=None)
    work()
    [(cause, ids)] = runs.failures(Run.objects.get()).items()
    assert ("under its cap" in cause, ids, lab.bodies) == (True, ["a1", "a2", "a3"], [])


def test_only_the_quality_selector_picks_among_candidates_without_scores(panch, lab, selectors):
    lab.answer = lambda prompt: "Ferry + back." if "40 words" in prompt else "Ferry."
    panch(*GENERATE)
    work()
    assert Job.objects.filter(queue="gpu").count() == 1
    work("gpu")
    assert (
        list(Selection.objects.values_list("by", "candidate__asked_words")) == [("quality", 40)] * 3
    )
