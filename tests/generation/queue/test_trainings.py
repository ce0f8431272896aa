import json
from functools import partial

import pytest

from generation.ml.generator.model import Generator
from generation.ml.training import optimising
from generation.ml.training.curves import CHECKPOINT, RECORD, Curve
from generation.models import Training
from generation.queue import jobs, trainings
from tests.support.models import SENTENCES
from tests.support.people import admin, client_of
from tests.support.translation import work


@pytest.fixture
def command(tiny_model, tmp_path):
    pairs = tmp_path / "pairs.jsonl"
    pairs.write_text("\n".join(json.dumps({"source": s, "summary": s[:30]}) for s in SENTENCES))
    options = ["--base", tiny_model, "--steps", 12, "--batch-size", 2, "--out", tmp_path / "out"]
    return ["train", "generator", pairs, *options]


def test_a_cancelled_job_resumes_and_shows_its_curve(sqlite, panch, command, monkeypatch):
    monkeypatch.setattr(optimising, "SECONDS_PER_CHECKPOINT", 0)
    assert panch(*command, "--queue").code == 0
    assert "already writing" in panch(*command, "--queue").err
    save = optimising._save
    with monkeypatch.context() as meddling:
        meddling.setattr(
            optimising, "_save", lambda *a: save(*a) or trainings.cancel(Training.objects.get())
        )
        work("training")
    assert "Cancelled" in panch("trainings").out

    assert panch(*command, "--queue").code == 0
    work("training")
    listed = panch("trainings").out.split("Training 2")[1]
    assert all(part in listed for part in ("Done", "Resuming after step", "Step 12 of 12"))
    assert Generator(str(command[-1])).summarize(["Rain."], [3], beam=1)[0][0].length == 3
    assert not (command[-1] / trainings.PAIRS_FILE).exists()
    assert "<polyline" in client_of(admin()).get("/site/training/").text


def test_the_command_draws_the_curve_into_the_folder(panch, command):
    assert "Step 12 of 12" in panch(*command).err
    assert "<polyline" in (command[-1] / "loss.svg").read_text()


def test_a_training_that_always_dies_at_the_same_step_is_given_up(sqlite, tmp_path):
    def die(kind, rows, out, settings, watcher):
        watcher.tell("Training.")
        watcher.show(Curve(20, [1.0] * 10), 5)
        raise MemoryError

    job = trainings.queue("generator", [], tmp_path, {}).job
    for _ in range(jobs.MAX_FAILURES_IN_A_ROW):
        jobs.run(job.pk, partial(trainings.work, train=die), worker="test")
    assert trainings.state(Training.objects.get()).startswith("Failed: MemoryError")


@pytest.mark.parametrize(("saved", "steps"), [(None, 0), (CHECKPOINT, 10), (RECORD, 10)])
def test_steps_that_were_not_saved_are_not_shown_when_it_starts_again(
    sqlite, tmp_path, saved, steps
):
    def die(kind, rows, out, settings, watcher):
        shown.append(trainings.progress(Training.objects.get()).done)
        watcher.show(Curve(20, [1.0] * 10), 5)
        raise MemoryError

    shown, training = [], trainings.queue("generator", [], tmp_path, {})
    if saved:
        (tmp_path / saved).touch()
    for _ in range(2):
        jobs.run(training.job_id, partial(trainings.work, train=die), worker="test")
    trainings.cancel(training), trainings.resume(training)
    assert [*shown, trainings.progress(Training.objects.get()).done] == [0, steps, steps]


def test_a_queued_training_says_how_many_are_ahead(sqlite, tmp_path_factory):
    made = [trainings.queue("generator", [], tmp_path_factory.mktemp("out"), {}) for _ in "ab"]
    jobs.claim(made[0].job_id, worker="test")
    states = map(trainings.state, Training.objects.order_by("pk"))
    assert list(states) == ["Running", "Queued, behind 1 other training"]
