"""Gold, disputes, records and exclusion where they differ from admissibility's."""

import pytest

from annotation.accounts import members
from annotation.kinds.rating.comparison import Comparison
from annotation.kinds.rating.questions import FIELDS
from annotation.quality import disputes, gold
from annotation.quality.exclusion import preview
from annotation.quality.records import records
from tests.support.gold import configure
from tests.support.rating import USUAL, campaign_of, exported, rate, rate_everything, system_names
from tests.support.study import claim

pytestmark = pytest.mark.usefixtures("sqlite")

NEARLY = {"good": 4, "fair": 4, "poor": 2}
ALL_FIVES = dict.fromkeys(USUAL, 5)


def make_gold(campaign, document, use):
    task = campaign.tasks.get(document__external_id=document)
    systems = system_names([one.pk for one in task.distinct_candidates])
    answers = {(pk, field): USUAL[name] for pk, name in systems.items() for field in FIELDS}
    gold.save(task, use=use, answers=answers, reasons=dict.fromkeys(systems, "So."), by=None)


def test_a_quiz_forgives_one_point_and_no_more():
    campaign = campaign_of(2)
    make_gold(campaign, 0, "quiz")
    rate_everything(campaign, "near", NEARLY)
    far = rate_everything(campaign, "far", ALL_FIVES)
    assert claim(far).reason == "failed_quiz"
    assert set(exported(campaign, "votes", "document", "annotator")) == {("1", "near")}


def test_a_careless_rater_stands_out():
    campaign = campaign_of(8, overlap=4)
    make_gold(campaign, 0, "check")
    configure(campaign, check_rate=1)
    for name, given in (("a", USUAL), ("b", USUAL), ("c", NEARLY), ("careless", ALL_FIVES)):
        rate_everything(campaign, name, given)
    *careful, careless = records(campaign)
    assert [one.gold_accuracy.value for one in careful] == [1, 1, 1]
    assert careless.gold_accuracy.value == pytest.approx(1 / 3)
    assert ["Same answer" in dict(one.concerns) for one in (*careful, careless)] == [0, 0, 0, 1]


def test_only_ratings_far_apart_are_a_dispute_and_a_ruling_stands_beside_the_mean(signed_in):
    campaign = campaign_of(2, overlap=2)
    rate_everything(campaign, "asha")
    bela = members.add(campaign, "bela")
    rate(claim(bela), NEARLY)
    task = rate(claim(bela), ALL_FIVES).task
    assert [dispute.task for dispute in disputes.queue(campaign)] == [task.pk]

    poor = task.candidate_set.candidates.get(output__system__name="poor")
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    lead.post(f"/campaigns/pilot/disputes/{task.pk}/", {f"fluency-{poor.pk}": 2})
    rows = exported(campaign, "verdicts", "candidate", "fluency", "adjudicated_fluency")
    assert [row for row in rows if row[2]] == [(poor.pk, 3, 2)]


def test_an_excluded_raters_ratings_leave_the_comparison_and_can_come_back():
    campaign = campaign_of(2, overlap=2)
    rate_everything(campaign, "asha")
    careless = rate_everything(campaign, "careless", ALL_FIVES)

    def mean_of_poor():
        poor = campaign.corpus.systems.get(name="poor")
        return Comparison(campaign.corpus, campaign).measure("fluency").grid[poor.pk].mean()

    assert (preview(careless).answers, mean_of_poor()) == (2, 3)
    members.remove(careless, keep_votes=False)
    assert mean_of_poor() == 1
    assert len(exported(campaign, "votes", "annotator")) == 6
    members.restore(careless)
    assert mean_of_poor() == 3
