import os
import shutil
from pathlib import Path

import pytest
import torch

from annotation.setup import campaigns
from generation import tasks
from generation.ml.generator import int8
from generation.ml.generator.model import Generator, loaded
from generation.ml.options import FIRST_STARTER, FIRST_STARTER_REVISION
from generation.models import Candidate, Job, Run
from generation.overgeneration import runs
from tests.support.study import corpus_of, record

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture
def corpus(database):
    return corpus_of([record(number) for number in range(7)])


@pytest.fixture
def start(tiny_model):
    def start(corpus, **changes):
        return runs.start(
            corpus, **{"model": tiny_model, "lengths": [3, 4], "beam": None} | changes
        )

    return start


def work(limit=None):
    for job in Job.objects.filter(state="queued").order_by("pk")[:limit]:
        tasks.generate.apply(args=[job.pk], throw=True)


def test_tasks_appear_chunk_by_chunk_with_progress_and_time_left(corpus, start):
    run, queued = start(corpus)
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    assert (queued, campaign.tasks.count()) == (7, 0)
    work(limit=1)
    assert (campaign.tasks.count(), campaign.seats.count()) == (1, 5)
    run.sets.filter(state="ready").update(seconds=20)
    Job.objects.filter(pk=Job.objects.latest("pk").pk).update(state="running")
    assert str(runs.progress(run)) == "1 of 7 sources ready, 6 to go, about 2 min left"


def test_a_run_records_its_settings_and_loads_its_model_once(corpus, start, tiny_model, caplog):
    os.utime(Path(tiny_model, "config.json"))  # so that no earlier test's copy is used
    caplog.set_level("INFO", "generation")
    run, _ = start(corpus)
    work()
    run.refresh_from_db()
    assert (run.beam, run.device, len(run.revision)) == (3, "cpu, float32", 12)
    assert caplog.text.count("Loading the model") == 1
    assert Candidate.objects.count() == 14


def test_a_repeated_message_duplicates_nothing(corpus, start):
    start(corpus)
    for job in [*Job.objects.all()] * 2:
        tasks.generate.apply(args=[job.pk], throw=True)
    assert Candidate.objects.count() == 14


def test_generating_again_queues_only_new_documents(corpus, start):
    first, _ = start(corpus)
    corpus_of([record("new")])
    assert start(corpus) == (first, 1)
    assert start(corpus, again=True)[1] == 8


def test_cancel_keeps_what_is_done_and_retry_does_the_rest(corpus, start):
    run, _ = start(corpus)
    work(limit=1)
    runs.cancel(run)
    work()
    assert str(runs.progress(run)) == "1 of 7 sources ready, 6 cancelled"
    assert runs.retry(run) == 6
    work()
    assert Candidate.objects.count() == 14


def test_a_batch_that_was_cancelled_and_retried_meanwhile_is_saved_once(corpus, start, monkeypatch):
    run, _ = start(corpus)
    summarize = Generator.summarize

    def interrupted(*arguments, **options):
        monkeypatch.undo()
        runs.cancel(run)
        runs.retry(run)
        work()
        return summarize(*arguments, **options)

    monkeypatch.setattr(Generator, "summarize", interrupted)
    work(limit=1)
    assert Candidate.objects.count() == 14
    assert set(Job.objects.values_list("state", flat=True)) == {"cancelled", "done"}


def test_a_source_that_is_too_long_is_reported_by_id_and_the_rest_go_on(start):
    run, _ = start(corpus_of([record("a"), record("long", "rain " * 400), record("z")]))
    work()
    [(cause, ids)] = runs.failures(run).items()
    assert (cause[:8], ids) == ("too long", ["long"])
    assert str(runs.progress(run)) == "2 of 3 sources ready, 1 failed"


def test_a_model_that_cannot_load_fails_the_run_and_a_retry_recovers(
    corpus, start, tiny_model, tmp_path
):
    folder = tmp_path / "model"
    folder.mkdir()
    run, _ = start(corpus, model=str(folder))
    work()
    [(cause, ids)] = runs.failures(run).items()
    assert (cause.startswith("cannot load the model"), len(ids)) == (True, 7)
    shutil.copytree(tiny_model, folder, dirs_exist_ok=True)
    runs.retry(run)
    work()
    assert runs.progress(run).done == 7


def test_a_run_never_mixes_two_versions_of_a_model(corpus, start, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    run, _ = start(corpus, model=str(folder))
    work(limit=1)
    weights = Path(folder, "model.safetensors")
    changed = weights.read_bytes()[:-4] + bytes(4)
    weights.unlink()
    weights.write_bytes(changed)
    work()
    assert "has changed" in next(iter(runs.failures(run)))


def test_a_worker_keeps_to_the_beam_and_precision_of_the_runs_first_worker(
    corpus, start, monkeypatch
):
    run, _ = start(corpus)
    Run.objects.update(beam=2, device="cuda, float16")  # as a worker with a GPU leaves it
    used, summarize = set(), Generator.summarize

    def watched(generator, sources, lengths, beam, **options):
        used.add((beam, next(generator.checkpoint.network.parameters()).dtype))
        return summarize(generator, sources, lengths, beam, **options)

    monkeypatch.setattr(Generator, "summarize", watched)
    work()
    assert used == {(2, torch.float16)}
    assert (Run.objects.get().device, runs.progress(run).done) == ("cpu and cuda, float16", 7)


@pytest.mark.parametrize(
    ("asked", "recorded"),
    [
        ({"model": "starter"}, ("guarded", True)),
        ({"model": "starter", "fast": False}, ("guarded", False)),
        ({"model": "starter", "search": "paper"}, ("paper", False)),
        ({"model": "starter", "search": "paper", "fast": True}, ("paper", True)),
        ({}, ("paper", False)),
        ({"search": "guarded"}, ("guarded", False)),
    ],
)
def test_only_the_starter_is_guarded_and_fast_by_default(corpus, start, asked, recorded):
    run, _ = start(corpus, **asked)
    assert (run.search, run.fast) == recorded


def test_each_search_has_its_own_run_and_its_own_candidates(corpus, start):
    paper, guarded = (start(corpus, search=search)[0] for search in ("paper", "guarded"))
    work()
    texts = [
        set(Candidate.objects.filter(candidate_set__run=run).values_list("text", flat=True))
        for run in (paper, guarded)
    ]
    assert texts[0] != texts[1]
    assert start(corpus, search="guarded") == (guarded, 0)


@pytest.mark.parametrize(("began_in", "precision"), [("", "int8"), ("cpu, float32", "float32")])
def test_a_fast_run_takes_int8_only_from_its_start(
    corpus, start, tiny_model, tmp_path, monkeypatch, began_in, precision
):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    Path(folder, "shortlist.json").write_text(str(list(range(300))))
    monkeypatch.setattr(int8, "is_quicker", lambda: True)
    run, _ = start(corpus, model=str(folder), fast=True)
    Run.objects.update(device=began_in)
    work()
    assert (Run.objects.get().precision, runs.progress(run).done) == (precision, 7)
    assert ("int8_network" in vars(loaded(str(folder)))) == (precision == "int8")


def test_a_run_that_the_first_starter_began_is_finished_by_it(starter, start):
    run, _ = start(corpus_of([record(1)]), model="starter", search="paper", beam=1)
    revision = f"{FIRST_STARTER_REVISION} over {starter.checkpoint.revision.partition(' over ')[2]}"
    Run.objects.update(revision=revision, device="cpu, float32")
    work()
    [expected] = loaded(FIRST_STARTER).summarize([record(1).source], run.lengths, 1)
    scores = Candidate.objects.order_by("position").values_list("score", flat=True)
    assert list(scores) == pytest.approx([summary.score for summary in expected])
    assert revision != starter.checkpoint.revision


@pytest.mark.parametrize("fast", [None, True])
def test_the_command_that_began_a_run_of_the_first_starter_still_carries_it_on(corpus, start, fast):
    old, _ = start(corpus, model="starter", search="paper", fast=fast)
    Run.objects.update(revision=f"{FIRST_STARTER_REVISION} over a base")
    assert start(corpus, model="starter", fast=fast) == (old, 0)
    new, queued = start(corpus, model="starter", fast=fast, again=True)
    assert (new.search, queued) == ("guarded", 7)
    assert start(corpus, model="starter", fast=fast) == (new, 0)


def test_a_campaign_takes_the_newest_candidates_and_keeps_them(start):
    corpus = corpus_of([record("a", candidates=["Imported."])])
    imported = corpus.runs.get()
    early = campaigns.create("early", kind="admissibility", corpus=corpus)
    run, _ = start(corpus)
    late = campaigns.create("late", kind="admissibility", corpus=corpus)
    pinned = campaigns.create("pinned", kind="admissibility", corpus=corpus, run=imported)
    work()
    judged = [campaign.tasks.get().candidate_set.run for campaign in (early, late, pinned)]
    assert judged == [imported, run, imported]
