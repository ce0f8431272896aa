import socket
from datetime import timedelta

import pytest
from django.test import Client, override_settings
from django.utils import timezone

from annotation.accounts import members
from annotation.kinds.translation import analysis
from annotation.models import AuditEntry, Person
from annotation.monitoring import site
from generation.models import CandidateSet, Heartbeat, Job
from generation.overgeneration import runs
from generation.queue import broker, failures, heartbeats, jobs, trainings
from tests.support.services import eventually
from tests.support.study import at_once, campaign_of, corpus_of, record, team


def admin():
    client = Client()
    client.force_login(Person.objects.create(username="root", is_superuser=True))
    return client


def troubles():
    return [text for text, _ in site.status().troubles]


def age_heartbeats(**by):
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(**by))


def failed_run():
    """Three sources in two jobs."""
    corpus = corpus_of([record(name) for name in "abc"])
    run, _ = runs.start(corpus, model="starter", lengths=[7], beam=None)
    for job in Job.objects.filter(state="queued"):
        jobs.fail(jobs.claim(job.pk, worker="w1"), "out of <memory>", try_again=False)
    return run


def test_the_top_line_says_what_is_wrong_until_it_is_mended(database):
    client, campaign = admin(), campaign_of(overlap=1)
    runs.JOB.enqueue(count=2)
    assert troubles() == [
        "No worker is running",
        "The sweeper is silent",
        "1 campaign is short of people",
    ]
    team(campaign, 1)
    heartbeats.beat_for_sweeper()
    with heartbeats.beating("w1", jobs.QUEUES, "NVIDIA H100"):
        eventually(Heartbeat.objects.filter(device="NVIDIA H100").exists)
        page = client.get("/site/").text
        assert ("All is well" in page, "NVIDIA H100" in page) == (True, True)
    assert site.status().workers == []
    assert [queue.waiting for queue in site.status().queues] == [2, 0, 0]


def test_a_queue_with_no_worker_is_a_trouble_even_while_nothing_waits(sqlite):
    heartbeats.beat_for_sweeper()
    assert troubles() == ["No worker is running"]
    heartbeats.beat("worker", "w1", queues=["gpu"])
    assert troubles() == ["The queue “default” has no worker"]
    trainings.JOB.enqueue()  # only that queue may be without one while it is empty
    assert troubles()[1:] == ["The queue “training” has no worker"]


def test_a_silent_worker_is_lost_and_later_forgotten(sqlite):
    heartbeats.beat("worker", "w1", queues=["gpu"])
    heartbeats.beat_for_sweeper()
    age_heartbeats(minutes=1)
    status = site.status()
    assert (status.workers[0].is_lost, status.queues[0].workers) == (True, 0)
    assert troubles() == ["No worker is running", "The sweeper is silent"]
    age_heartbeats(hours=2)
    assert (site.status().workers, site.status().sweeper.is_lost) == ([], True)
    heartbeats.beat_for_sweeper()
    assert Heartbeat.objects.get().role == "sweeper"


def test_the_broker_is_unreachable_if_redis_accepts_and_never_answers(sqlite, redis_url):
    with override_settings(BROKER_FILE=None, REDIS_URL=redis_url):
        eventually(broker.is_reachable)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"redis://127.0.0.1:{mute.getsockname()[1]}"
        with override_settings(BROKER_FILE=None, REDIS_URL=address):
            assert "The broker cannot be reached" in admin().get("/site/").text


def test_retrying_queues_the_same_jobs_once_however_often_it_is_pressed(database):
    run, client = failed_run(), admin()
    page = client.get("/site/").text
    for words in ("2 jobs have failed", f"candidates for news, run {run.pk}", "&lt;memory&gt;"):
        assert words in page
    job = Job.objects.first()
    assert sorted(at_once(*[lambda: failures.retry(job)] * 2)) == [0, 2]
    assert "dealt with already" in client.post(f"/site/jobs/{job.pk}/retry/", follow=True).text
    assert (runs.progress(run).counts["under_way"], Job.objects.count()) == (3, 2)
    assert jobs.claim(job.pk, worker="w2").attempt == 2


@pytest.mark.parametrize("remedy", ["requeued", "another run", "dismissed"])
def test_a_failure_that_was_made_good_neither_alarms_nor_runs_again(sqlite, remedy):
    run, job = failed_run(), Job.objects.first()
    if remedy == "requeued":
        runs.retry(run)
    elif remedy == "another run":
        later, _ = runs.start(run.corpus, model="other", lengths=[7], beam=None)
        later.sets.update(state=CandidateSet.State.READY)
    else:
        admin().post(f"/site/jobs/{job.pk}/dismiss/")
    assert (site.status().failed, failures.retry(job)) == ([], 0)


def test_a_failed_job_about_a_campaign_is_made_good_by_a_later_one(sqlite):
    analysis.JOB.request(campaign_of().pk)
    job = jobs.claim(Job.objects.get().pk, worker="w1")
    jobs.fail(job, "no model", try_again=False)
    assert site.status().failed[0].purpose.endswith("the translations of pilot")
    analysis.JOB.request(job.subject)
    assert site.status().failed == []


def test_an_admin_sees_a_campaign_only_after_joining_it_which_is_logged(sqlite, signed_in):
    campaign, client = campaign_of(), admin()
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    assert lead.get("/site/").status_code == 403
    for path in ("campaigns/pilot/join", "jobs/1/retry", "jobs/1/dismiss"):
        assert lead.post(f"/site/{path}/").status_code == 403
    assert client.get("/campaigns/pilot/").status_code == 404
    for _ in range(2):
        assert "Overview" in client.post("/site/campaigns/pilot/join/", follow=True).text
    assert AuditEntry.objects.get(action="Joined as lead").campaign == campaign
