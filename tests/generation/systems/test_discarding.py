import pytest

from annotation.accounts import members
from annotation.kinds.systems import setup
from annotation.models import Campaign
from corpora.models import Corpus
from generation.models import Metric, Output, Score, System
from generation.systems import discarding, registry, scoring
from tests.support import rating
from tests.support.long_writes import before_step, killed_before_step, let_a_worker_finish
from tests.support.study import claim

pytestmark = pytest.mark.usefixtures("database", "small_batches")


@pytest.fixture
def campaign():
    made = rating.campaign_of(4)
    order = made.corpus.scorings.first() or made.corpus.scorings.create(metric="rouge", settings={})
    metric = made.corpus.metrics.create(scoring=order, name="rouge1", signature="any")
    Score.objects.bulk_create(Score(metric=metric, output=o, value=1) for o in Output.objects.all())
    return made


def rated(campaign):
    return set(campaign.system_names().values())


@pytest.mark.parametrize("step", [0, 2, 10])
def test_a_system_is_gone_at_once_and_its_rows_follow_after_any_stop(campaign, step):
    with killed_before_step(step):
        registry.remove(System.objects.get(name="poor"))
    assert (campaign.corpus.systems.count(), Score.of(campaign.corpus_id).count()) == (2, 8)
    let_a_worker_finish(discarding.JOB)
    let_a_worker_finish(setup.DRAWING.job)
    assert (System.objects.count(), Output.objects.count(), Score.objects.count()) == (2, 8, 8)
    assert (rated(campaign), campaign.tasks.count()) == ({"good", "fair"}, 4)
    assert Corpus.with_staging.count() == 1


def test_a_system_stays_if_a_claim_gets_in_before_its_tasks_are_gone(campaign):
    person = members.add(campaign, "asha")

    def claim_as_if_begun_earlier():
        Campaign.objects.update(is_redrawing=False)
        claim(person)

    with before_step(0, claim_as_if_begun_earlier):
        registry.remove(System.objects.get(name="poor"))
    assert (campaign.corpus.systems.count(), Score.of(campaign.corpus_id).count()) == (3, 12)
    assert rated(campaign) == {"good", "fair", "poor"}


def test_a_metric_is_gone_at_once_and_its_scores_follow_after_a_stop(campaign):
    with killed_before_step(1):
        scoring.remove(Metric.objects.get().scoring)
    assert (Score.of(campaign.corpus_id).count(), Score.objects.count()) == (0, 9)
    let_a_worker_finish(discarding.JOB)
    assert (Metric.objects.count(), Score.objects.count()) == (0, 0)


@pytest.mark.parametrize(("batches", "kept"), [(10, 9), (0, 0)])
def test_new_references_cost_their_own_scores_or_if_many_all(campaign, monkeypatch, batches, kept):
    monkeypatch.setattr(scoring, "FORGOTTEN_BATCHES", batches)
    scoring.forget([campaign.corpus.documents.first()])
    assert Score.objects.count() == kept
