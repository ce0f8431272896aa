"""What follows from a large import is done in batches, and survives a stop between any two."""

import pytest
from django.db import transaction

from annotation import engine
from annotation.accounts import members
from annotation.kinds.questionnaire.candidate_tasks import ADDING
from annotation.kinds.systems import setup
from annotation.models import Campaign
from annotation.setup import campaigns
from generation.models import UNDER_WAY, CandidateSet, Job, Run
from generation.overgeneration import runs
from tests.support import preference, rating
from tests.support.long_writes import before_step, killed_before_step, let_a_worker_finish
from tests.support.study import answer_everything, campaign_of, claim, corpus_of, record, team

pytestmark = pytest.mark.usefixtures("database")
large = pytest.mark.usefixtures("small_batches")


def sources(numbers):
    return [record(number, candidates=["One."]) for number in numbers]


def test_a_few_tasks_are_made_in_the_callers_transaction():
    with transaction.atomic():
        assert campaign_of(3).tasks.count() == 3
    assert not Job.objects.exists()


@large
def test_many_tasks_are_made_once_it_commits_and_need_no_worker():
    corpus = corpus_of(sources(range(5)))
    with transaction.atomic():
        campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus, overlap=2)
        assert not campaign.tasks.exists()
    assert (Campaign.objects.get().task_count, campaign.seats.count()) == (5, 10)
    assert Job.objects.get().state == "done"


@large
def test_people_wait_for_the_tasks_that_a_stopped_process_still_owes():
    campaign = campaign_of(1, overlap=1)
    [person] = team(campaign, 1)
    with killed_before_step(1):
        corpus_of(sources(range(1, 6)), "pilot")
    assert len(answer_everything(person)) == 3
    assert claim(person).reason == "preparing"
    let_a_worker_finish(ADDING.job)
    assert len(answer_everything(person)) == 3
    assert claim(person) == engine.Done()


def drawn(campaign):
    return list(campaign.tasks.order_by("pk").values_list("document__external_id", flat=True))


@pytest.mark.parametrize("kind", [rating, preference])
@pytest.mark.parametrize("step", range(3))
def test_a_sample_that_is_stopped_anywhere_ends_as_one_drawn_at_once(kind, step, request):
    at_once, campaign = kind.campaign_of(slug="at-once"), kind.campaign_of()
    setup.change(at_once, sample_size=2, seed=1)
    request.getfixturevalue("small_batches")
    with killed_before_step(step):
        setup.change(campaign, sample_size=2, seed=1)
    assert setup.kind_of(campaign).is_preparing(campaign)
    let_a_worker_finish(setup.DRAWING.job)
    assert drawn(campaign) == drawn(at_once)
    campaign.refresh_from_db()
    assert (campaign.task_count, campaign.is_redrawing) == (campaign.study_tasks.count(), False)
    assert not CandidateSet.objects.filter(tasks=None).exists()


@large
def test_no_task_of_the_old_sample_is_given_out_while_it_is_replaced():
    campaign, outcomes = rating.campaign_of(), []
    person = members.add(campaign, "asha")
    with before_step(0, lambda: outcomes.append(claim(person))):
        setup.change(campaign, sample_size=2, seed=1)
    assert outcomes[0].reason == "preparing"
    assert claim(person).task_id == campaign.tasks.earliest("pk").pk


def start(count):
    corpus = corpus_of([record(number) for number in range(count)])
    return runs.start(corpus, model="any", lengths=[7], beam=1)


@large
def test_many_sources_are_under_way_at_once_and_get_their_jobs_in_batches():
    with killed_before_step(1):
        start(9)
    assert Run.objects.get().sets.filter(UNDER_WAY).count() == 9
    let_a_worker_finish(runs.SHARING_JOB)
    own = Job.objects.filter(task=runs.JOB.name, state="queued").order_by("pk")
    assert [job.sets.count() for job in own] == [1, 2, 1, 2, 3]


@large
def test_cancelling_a_run_also_stops_the_sets_that_have_no_job_of_their_own_yet():
    with before_step(1, lambda: runs.cancel(Run.objects.get())):
        run, _ = start(9)
    assert runs.progress(run).counts["cancelled"] == 9
    assert runs.retry(run) == 9
    assert run.sets.filter(UNDER_WAY, job__task=runs.JOB.name).count() == 9
