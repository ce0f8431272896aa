import time
from datetime import timedelta

import pytest
from celery import current_app
from django.utils import timezone

from generation.models import Heartbeat, Job
from generation.overgeneration import runs
from generation.queue import broker, heartbeats, jobs
from panch import workers
from tests.support.services import eventually
from tests.support.study import at_once

pytestmark = pytest.mark.usefixtures("database")
LONG_AGO = timezone.now() - timedelta(hours=1)


def take_messages(name="gpu"):
    """Empty the real embedded broker, and return the job ids that it held."""
    with current_app.connection_for_read() as connection:
        queue = connection.SimpleQueue(name)
        messages = [queue.get_nowait() for _ in range(queue.qsize())]
        for message in messages:
            message.ack()
        queue.channel.session.close()  # or counting keeps one of the pool's connections
        return [message.payload[0][0] for message in messages]


@pytest.fixture
def job(database):
    take_messages()
    [job] = runs.JOB.enqueue(count=1)
    return job


def state(job):
    return Job.objects.get(pk=job.pk).state


def abandon(job):
    attempt = jobs.claim(job.pk, worker="doomed")
    Job.objects.update(lease_ends_at=LONG_AGO)
    jobs.sweep()
    return attempt


def test_of_many_workers_holding_the_same_message_one_gets_the_job(job):
    claims = at_once(*[lambda: jobs.claim(job.pk, worker="any")] * 5)
    assert [claim.attempt for claim in claims if claim] == [1]


def test_a_dead_workers_job_is_sent_again_and_the_old_attempt_can_write_nothing(job):
    take_messages()
    old = abandon(job)
    assert take_messages() == [job.pk]
    new = jobs.claim(job.pk, worker="next")
    with pytest.raises(jobs.Superseded), jobs.saving(old):
        pass
    jobs.finish(old)
    assert state(job) == "running"
    jobs.finish(new)
    assert state(job) == "done"


def test_a_job_that_keeps_killing_its_worker_is_given_up(job):
    states = []
    for _ in range(jobs.MAX_FAILURES_IN_A_ROW):
        abandon(job)
        states.append(state(job))
    assert states == ["queued", "queued", "failed"]


def test_progress_forgives_earlier_failures(job):
    for _ in range(2 * jobs.MAX_FAILURES_IN_A_ROW):
        attempt = jobs.claim(job.pk, worker="any")
        with jobs.saving(attempt):
            pass
        jobs.fail(attempt, "hiccup", try_again=True)
    assert state(job) == "queued"


def test_a_lost_message_is_sent_again_and_a_waiting_one_is_not(job):
    Job.objects.update(sent_at=LONG_AGO)
    jobs.sweep()
    assert take_messages() == [job.pk]
    assert broker.is_empty("gpu")
    jobs.sweep()
    assert take_messages() == [job.pk]


def test_a_living_worker_keeps_its_lease(job, monkeypatch):
    monkeypatch.setattr(jobs.settings, "JOB_LEASE_SECONDS", 0.2)
    attempt = jobs.claim(job.pk, worker="any")
    with jobs.lease_kept(attempt):
        eventually(lambda: Job.objects.get().lease_ends_at > attempt.lease_ends_at)
    last = Job.objects.get().lease_ends_at
    time.sleep(0.2)
    assert Job.objects.get().lease_ends_at == last


def test_a_job_handed_back_on_purpose_is_sent_at_once_and_counts_no_failure(job):
    take_messages()
    jobs.claim(job.pk, worker="stopping")
    jobs.hand_back("stopping")
    jobs.sweep()
    assert take_messages() == [job.pk]
    assert Job.objects.get().failures_in_a_row == 0


def test_model_jobs_go_only_to_a_gpu_while_one_is_alive_and_then_to_the_others(database):
    take_messages(), take_messages("cuda")
    heartbeats.beat("worker", "small", queues=jobs.QUEUES, device="CPU")
    heartbeats.beat("worker", "large", queues=["gpu"], device="NVIDIA H100")
    [job] = runs.JOB.enqueue(count=1)
    Job.objects.update(sent_at=LONG_AGO)
    jobs.sweep()
    assert take_messages() == []
    Heartbeat.objects.filter(name="large").update(seen_at=LONG_AGO)
    jobs.sweep()
    assert (take_messages("cuda"), take_messages()) == ([job.pk], [job.pk])


@pytest.mark.parametrize(
    ("device", "heard"),
    [("CPU", "gpu,default,training"), ("NVIDIA H100", "gpu,default,training,cuda,cuda-training")],
)
def test_only_a_worker_with_a_gpu_listens_for_those_jobs(device, heard, monkeypatch):
    started = []
    monkeypatch.setattr(workers.devices, "describe", lambda: device)
    monkeypatch.setattr(workers.os, "nice", lambda _: None)
    monkeypatch.setattr(workers.app, "start", started.extend)
    workers.run("one", jobs.QUEUES)
    assert f"--queues={heard}" in started


@pytest.mark.parametrize(
    ("flags", "taken"),
    [
        ([], ["gpu", "default", "training"]),
        (["--queues", "gpu"], ["gpu", "training"]),
        (["--queues", "gpu", "--no-training"], ["gpu"]),
        (["--queues", "training"], ["training"]),
        (["--queues", "training", "--no-training"], []),
    ],
)
def test_a_worker_for_models_also_trains_unless_told_not_to(
    flags, taken, sqlite, panch, monkeypatch
):
    started = []
    monkeypatch.setattr(workers, "run", lambda _, queues: started.extend(queues))
    assert (panch("worker", *flags).code, started) == (0 if taken else 1, taken)


def test_messages_of_jobs_that_no_longer_wait_do_not_use_up_their_queues_turns():
    take_messages("default")
    done, cancelled, waiting = jobs.JobType("any", queue="default").enqueue(count=3)
    jobs.run(done.pk, lambda job: None, worker=jobs.OWN_PROCESS)
    jobs.cancel(Job.objects.filter(pk=cancelled.pk))
    jobs.sweep()
    assert take_messages("default") == [waiting.pk]
