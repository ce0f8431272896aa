"""Real processes: servers, workers, and what is left when they are killed."""

import json
import os
import re
import signal
from collections import Counter

import psutil

from annotation.accounts import credentials
from annotation.models import Campaign, Revision, Task
from annotation.setup import campaigns
from corpora.chats import import_chats
from generation.models import Candidate, Heartbeat, Job, Training
from generation.overgeneration import runs
from generation.queue import trainings
from tests.support.models import SENTENCES, SENTENCES_FILE
from tests.support.services import eventually, free_port, has_ended
from tests.support.study import Script, at_once, campaign_of, corpus_of, counted, record, team
from tests.support.translation import chat


def test_sixteen_annotators_on_two_servers_leave_every_task_with_five_votes(site, database):
    site.environment["DATABASE_URL"] = database
    campaign = campaign_of(40, texts=[f"Text {number}." for number in range(7)])
    addresses = [site.serve("serve")[1] for _ in range(2)]
    scripts = [
        Script(addresses[number % 2], credentials.new_api_token(member.person), "pilot")
        for number, member in enumerate(team(campaign, 16))
    ]
    at_once(*(lambda s=s: eventually(lambda: s.step() == "done") for s in scripts))
    assert {len(set(names)) for names in counted(campaign).values()} == {5}
    assert Revision.objects.count() == 40 * 5


def test_killing_the_worker_mid_job_loses_nothing_and_duplicates_nothing(site, sqlite, tiny_model):
    """With the embedded broker. The drill does the same on PostgreSQL and Redis."""
    site.environment |= {"DATABASE_URL": sqlite, "PANCH_JOB_LEASE_SECONDS": "3"}
    corpus = corpus_of([record(n, text) for n, text in enumerate(SENTENCES)])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    # A beam this wide makes each source a batch of its own, so a job is saved in several parts.
    site.run(
        "generate", "--corpus", "news", "--model", tiny_model, "--lengths", "12-15", "--beam", 30
    )
    site.start("sweeper")
    worker = site.start("worker")
    half_done = Job.objects.filter(state="running", sets__state="ready").filter(
        sets__state="pending"
    )
    victim = eventually(half_done.first)
    os.killpg(worker.pid, signal.SIGKILL)
    site.start("worker")

    eventually(lambda: not Job.objects.exclude(state="done").exists())
    assert Job.objects.get(pk=victim.pk).attempt > 1
    per_source = Counter(Candidate.objects.values_list("candidate_set__document", "length"))
    assert (len(per_source), set(per_source.values())) == (12 * 4, {1})
    assert (campaign.tasks.count(), campaign.seats.count()) == (12, 60)


def test_work_queued_while_redis_is_down_is_done_once_it_is_up(site, sqlite, redis_url, tiny_model):
    corpus = corpus_of([record("a")])
    site.environment |= {"DATABASE_URL": sqlite, "PANCH_JOB_LEASE_SECONDS": "3"}
    site.environment["REDIS_URL"] = f"redis://127.0.0.1:{free_port()}"
    queued = site.run("generate", "--corpus", "news", "--model", tiny_model, "--lengths", 3)
    assert "broker cannot be reached" in queued.err
    site.environment["REDIS_URL"] = redis_url
    site.serve("serve")
    assert eventually(lambda: runs.progress(corpus.runs.get()).done) == 1
    beats = Heartbeat.objects.order_by("role").values_list("role", "queues")
    assert list(beats) == [("sweeper", []), ("worker", ["gpu", "default"])]


def test_a_long_training_holds_up_no_other_job_and_its_worker_ends_with_it(
    site, sqlite, tiny_model
):
    site.environment["DATABASE_URL"] = sqlite
    pairs = site.folder / "pairs.jsonl"
    pairs.write_text("\n".join(json.dumps({"source": s, "summary": s[:30]}) for s in SENTENCES))
    server, _ = site.serve("serve")
    options = ["--base", tiny_model, "--steps", 10**6, "--out", site.folder / "out", "--queue"]
    site.run("train", "generator", pairs, *options)
    training = eventually(Training.objects.exclude(seconds_left=None).first)
    family = psutil.Process(server.pid).children()
    [trainer] = [child for child in family if child.cmdline()[-1] == "training"]

    corpus = corpus_of([record("a")])
    site.run("generate", "--corpus", "news", "--model", tiny_model, "--lengths", 3)
    import_chats("chats", [chat("a")])
    site.run("campaign", "create", "chats", "--kind", "translation", "--corpus", "chats")
    eventually(lambda: runs.progress(corpus.runs.get()).done and Task.objects.exists())
    assert (training.job.state, training.job.attempt) == ("running", 1)

    trainings.cancel(training)
    eventually(lambda: has_ended(trainer))


def test_generate_wait_works_alone_in_an_empty_home(new_site, tiny_model):
    new_site.run("import", SENTENCES_FILE, "--corpus", "news")
    waited = new_site.run(
        "generate", "--corpus", "news", "--model", tiny_model, "--lengths", 3, "--wait"
    )
    assert "12 of 12 sources ready" in waited.err


def test_the_demo_stops_whole_and_carries_on_where_it_was(site, sqlite, tiny_model):
    site.environment |= {"DATABASE_URL": sqlite, "PANCH_JOB_LEASE_SECONDS": "3"}
    for stop, exit_code in ((signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)):
        demo, _ = site.serve("demo", "--model", tiny_model)
        assert len(set(re.findall(r"/sign-in/\w+", site.output(demo)))) == 6
        assert Campaign.objects.get(slug="demo-hinglish-sample").task_count == 8
        eventually(Job.objects.filter(state="running").exists)
        children = psutil.Process(demo.pid).children(recursive=True)
        demo.send_signal(stop)
        assert demo.wait() == exit_code
        assert children
        eventually(lambda children=children: all(map(has_ended, children)))
        assert "Traceback" not in site.output(demo)

    site.serve("demo", "--model", tiny_model)
    eventually(lambda: Campaign.objects.get(slug="demo").task_count == 12)
    assert Candidate.objects.filter(candidate_set__run__corpus__slug="demo").count() == 12 * 7
    exported = site.run("export", "demo-simulated", "--table", "verdicts", "--format", "jsonl")
    rows = [json.loads(line) for line in exported.out.splitlines()]
    assert {(row["votes"], row["simulated"]) for row in rows} == {(5, True)}
