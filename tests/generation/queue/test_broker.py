import gc

import pytest
from django.db import transaction
from kombu.exceptions import OperationalError

from annotation.kinds.translation import preparation
from annotation.setup import campaigns
from corpora.chats import import_chats
from corpora.models import Corpus
from generation.models import Job
from generation.queue import broker
from tests.support.services import eventually, own_redis
from tests.support.translation import chat


@pytest.fixture
def redis_server(tmp_path, monkeypatch):
    """This process's broker."""
    with own_redis(tmp_path) as server:
        monkeypatch.setenv("CELERY_BROKER_WRITE_URL", server.address)
        monkeypatch.setattr(broker.settings, "BROKER_FILE", None)
        yield server


def test_asking_the_embedded_broker_again_and_again_never_runs_out_of_connections():
    gc.disable()  # as good as off in a quiet sweeper
    try:
        assert all(broker.is_empty("unused") for _ in range(40))
    finally:
        gc.enable()


def test_a_redis_that_hangs_is_given_up_on_and_used_again_once_it_answers(
    sqlite, redis_server, caplog
):
    job = Job(pk=1, task="any", queue="gpu")
    with redis_server.frozen():
        broker.send([job])
        with pytest.raises(OperationalError):
            broker.is_empty("gpu")
    assert "broker cannot be reached" in caplog.text
    assert broker.is_empty("gpu")
    broker.send([job])
    assert not broker.is_empty("gpu")


def test_a_worker_that_began_a_job_while_redis_was_down_takes_more_later(
    postgresql, redis_server, site
):
    def queue_one():
        preparation.JOB.enqueue(campaign.pk)

    def are_all_done():
        return not Job.objects.exclude(state="done").exists()

    import_chats("chats", [chat(1)])
    campaign = campaigns.create("chats", kind="translation", corpus=Corpus.objects.get())
    queue_one()
    site.environment |= {"DATABASE_URL": postgresql, "REDIS_URL": redis_server.address}
    with transaction.atomic():
        campaign.corpus.lock()  # so the first job waits, with the second in the worker's hand
        site.start("worker")
        eventually(lambda: Job.objects.filter(state="running") and broker.is_empty("default"))
        redis_server.kill()
    eventually(are_all_done)
    redis_server.start()
    queue_one()
    eventually(are_all_done)
