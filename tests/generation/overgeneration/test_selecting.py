import json
from dataclasses import replace

import pytest

from annotation.accounts import members
from annotation.setup import campaigns
from corpora.errors import Refusal
from generation.ml.options import ModelError
from generation.ml.selectors import quality
from generation.ml.selectors.files import Selector
from generation.models import Candidate, Job, Selection
from generation.overgeneration import runs, selecting, selection_worker
from tests.support.selectors import candidate
from tests.support.study import Caller, corpus_of, record
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("database", "selectors")

THREE = [candidate("a b +", 7, -2.0), candidate("a c ?", 8, -3.0), candidate("d e ++", 9, -4.0)]
CURIOUS = Selector("curious", {"novelty": 1.0})


def picks():
    return dict(Selection.objects.values_list("by", "candidate__length"))


def test_imported_candidates_get_every_pick_and_their_rouge():
    corpus_of([record(0, candidates=THREE, summary="a b")])
    work("gpu")
    assert picks() == {"normalised": 7, "length": 8, "quality": 9}
    assert [c.rouge1 for c in Candidate.objects.order_by("position")] == [100, 50, 0]


def test_candidates_without_scores_are_picked_by_quality_alone():
    corpus_of([record(0, candidates=["a", "b +"])])
    work("gpu")
    assert list(Selection.objects.values_list("by", "candidate__text")) == [("quality", "b +")]


def test_selection_follows_generation_and_goes_on_in_further_jobs(tiny_model, monkeypatch):
    monkeypatch.setattr(selection_worker, "SETS_PER_JOB", 3)
    corpus = corpus_of([record(number) for number in range(7)])
    run, _ = runs.start(corpus, model=tiny_model, lengths=[3, 4], beam=1, selector=CURIOUS)
    work("gpu")
    tasks = list(Job.objects.order_by("pk").values_list("task", flat=True))
    assert tasks == ["generation.generate"] * 3 + ["generation.select"] * 3
    assert Selection.objects.count() == 7 * 4
    assert selecting.progress(run.sets.all()).left == 0


def test_another_selector_and_given_lengths_select_anew():
    run = corpus_of([record(0, candidates=THREE)]).runs.get()
    work("gpu")
    with pytest.raises(Refusal, match="2 predicted lengths for 1 sources"):
        selecting.configure(run, predicted_lengths=[9, 9])
    selecting.configure(run, selector=CURIOUS, predicted_lengths=[9])
    work("gpu")
    assert picks() == {"normalised": 7, "length": 9, "quality": 9, "own": 8}


def test_a_change_during_a_job_is_not_lost(monkeypatch):
    run = corpus_of([record(0, candidates=THREE)]).runs.get()
    features = quality.features

    def interrupted(sets):
        monkeypatch.setattr(quality, "features", features)
        selecting.configure(run, predicted_lengths=[7])
        return features(sets)

    monkeypatch.setattr(quality, "features", interrupted)
    work("gpu")
    assert picks()["length"] == 7


def test_a_reference_that_is_added_later_gets_its_rouge():
    corpus_of([record(0, candidates=THREE)])
    work("gpu")
    corpus_of([record(0, summary="d e")])
    work("gpu")
    assert [c.rouge2 for c in Candidate.objects.order_by("position")] == [0, 0, 100]


def test_rouge_is_made_anew_against_references_that_are_added_later():
    first = record(0, candidates=THREE, summary="a b")
    for one in (first, replace(first, other_summaries=["d e"])):
        corpus_of([one])
        work("gpu")
    assert [c.rouge2 for c in Candidate.objects.order_by("position")] == [100, 0, 100]


def test_a_failure_is_reported_and_can_be_made_up(monkeypatch):
    sets = corpus_of([record(0, candidates=THREE)]).runs.get().sets.all()

    def offline(sets):
        raise ModelError("no network")

    with monkeypatch.context() as broken:
        broken.setattr(quality, "features", offline)
        work("gpu")
    stopped = selecting.progress(sets)
    assert (stopped.left, stopped.is_under_way, stopped.error) == (1, False, "no network")
    selecting.catch_up(sets)
    work("gpu")
    assert selecting.progress(sets).left == 0


def test_annotators_learn_nothing_of_the_picks():
    judged = [candidate("a +", 7, -1.0, admissible=True), candidate("b", 8, -2.0, admissible=False)]
    corpus = corpus_of([record(0, candidates=judged)])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    work("gpu")
    reply = Caller(members.add(campaign, "ann")).post("campaigns/pilot/next/").json()
    assert {tuple(shown) for shown in reply["assignment"]["candidates"]} == {("id", "text")}
    assert not any(word in json.dumps(reply) for word in ("select", "quality", "admissible"))
