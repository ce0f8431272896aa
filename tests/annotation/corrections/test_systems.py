"""Corrections in campaigns that rate or compare systems, and under model judges."""

import pytest

from annotation.accounts import members
from annotation.judges import running, standing, worker
from annotation.kinds.preference import pairs
from annotation.kinds.rating.comparison import Comparison
from annotation.kinds.systems import setup
from annotation.setup import campaigns
from corpora.errors import Refusal
from generation.ml.metrics import catalog
from generation.systems import scoring
from tests.support import judges, preference, rating
from tests.support.corrections import correct, exported, withdraw
from tests.support.study import claim
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("database")
CHAT = "Host: Are you coming at 6?\nGuest: Yes\nHost: Good"


def test_redone_ratings_leave_the_means():
    campaign = rating.campaign_of(1, overlap=1)
    member = rating.rate_everything(campaign, "asha")
    correct(campaign, CHAT, "redo")
    again = claim(member)
    assert again.task.turns[2] == ("Host", "Good")
    rating.rate(again, {"good": 2, "fair": 2, "poor": 4})
    means = exported(campaign, "verdicts", "system", "fluency", "source")
    assert means == [("fair", 2, CHAT), ("good", 2, CHAT), ("poor", 4, CHAT)]
    [grid] = [one.grid for one in Comparison(campaign.corpus, campaign).ratings.measures[:1]]
    assert sorted(grid.loc["0"]) == [2, 2, 4]


def test_a_correction_and_a_withdrawal_outlast_a_new_draw():
    campaign = rating.campaign_of(2)
    correct(campaign, CHAT)
    withdraw(campaign, "1")
    rating.add_systems(campaign.corpus, {"late": "Somebody is coming."})
    task = campaign.study_tasks.get()
    assert (task.source, task.source_version, len(task.candidates)) == (CHAT, 2, 4)


def test_a_withdrawn_source_leaves_the_scores_of_this_campaign_only():
    campaign = rating.campaign_of(2)
    scoring.order(campaign.corpus, ["chrf"], catalog.Settings())
    work()
    withdraw(campaign)
    assert exported(campaign, "scores", "id") == exported(campaign, "summaries", "id") == [("1",)]
    assert list(Comparison(campaign.corpus, campaign).metrics[0].grid.index) == ["1"]
    assert list(Comparison(campaign.corpus).metrics[0].grid.index) == ["0", "1"]


def test_where_a_translation_is_shown_that_is_what_is_corrected():
    corpus = rating.corpus_of(translation=["5 baje aaoge?", "Han"])
    rating.add_systems(corpus)
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus)
    setup.change(campaign, shown="hinglish")
    with pytest.raises(Refusal, match="keeps as many"):
        correct(campaign, "Host: 5 baje aaoge?")
    correct(campaign, "Host: 5 baje aaoge?\nGuest: Haan")
    [chat] = exported(campaign, "documents")
    assert (chat["turns"][1]["text"], chat["translation"][1]["text"]) == (
        "Yes, see you soon",
        "Haan",
    )


def test_every_pair_of_a_source_is_redone_and_equal_texts_stay_a_tie():
    texts = {"good": "Same.", "fair": "Same.", "poor": "Other."}
    campaign = preference.campaign_of(1, texts=texts, overlap=1)
    member = preference.choose_everything(campaign, "asha")
    correct(campaign, "A new article.", "redo", id="n0")
    for _ in range(2):
        preference.choose(claim(member), ["poor"])
    votes = exported(campaign, "votes", "annotator", "source_version")
    assert votes == [("asha", 2), (None, None)]
    assert exported(campaign, "dpo", "prompt", "chosen") == [("A new article.", "Other.")]
    assert (len(pairs.of(campaign)), len(exported(campaign, "votes"))) == (3, 3)
    withdraw(campaign, "n0")
    assert exported(campaign, "votes") == exported(campaign, "verdicts") == []


def test_a_file_of_votes_does_not_undo_a_redo():
    campaign = preference.campaign_of(1, overlap=1)
    preference.choose_everything(campaign, "asha")
    old = preference.export(campaign, "votes")
    correct(campaign, "A new article.", "redo", id="n0")
    assert "3 passed over, being on a corrected" in preference.imported(campaign, old).summary
    assert exported(campaign, "votes") == []


def test_a_judge_answers_a_redone_source_again(stand_in):
    campaign = rating.campaign_of(1)
    stand_in.answer = lambda *_: judges.ALL_FOURS
    judge = judges.judged(campaign, stand_in.register())
    correct(campaign, CHAT, "keep")
    assert exported(campaign, "model-votes", "source_version") == [(1,)]
    correct(campaign, f"{CHAT}!", "redo")
    assert (exported(campaign, "model-votes"), standing.pending(judge).count()) == ([], 3)
    running.carry_on(judge)
    work()
    assert exported(campaign, "model-votes", "source_version") == [(3,)]


def test_a_judges_reply_that_crosses_a_correction_is_asked_for_again(stand_in, monkeypatch):
    campaign = rating.campaign_of(1, texts={"good": "Yes."})
    claim(members.add(campaign, "asha"))
    stand_in.answer, store = lambda *_: judges.ALL_FOURS, worker._store

    def correct_first(*given):
        correct(campaign, CHAT, "keep")
        store(*given)

    monkeypatch.setattr(worker, "_store", correct_first)
    judges.judged(campaign, stand_in.register())
    assert exported(campaign, "model-votes", "source_version") == [(2,)]
    assert len(stand_in.prompts) == 2
