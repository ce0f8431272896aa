import json
import subprocess
import sys

# As release 461bb44 stored them in `Job.task` and in queued messages.
STORED_NAMES = {
    "annotation.analyse_translations",
    "annotation.draft_gold",
    "annotation.import_upload",
    "annotation.make_release",
    "annotation.prepare_translation_tasks",
    "annotation.try_generator",
    "annotation.write_machine_drafts",
    "generation.generate",
    "generation.score_summaries",
    "generation.select",
    "generation.train",
    "generation.write_summaries",
}
START_LIKE_A_WORKER = """
import json, pickle, sys
from panch.celery import app
app = pickle.loads(pickle.dumps(app))  # as the spawned child, which runs the jobs, is given it
app.loader.import_default_modules()
limits = {name: task.time_limit for name, task in app.tasks.items()}
print(json.dumps([limits, "torch" in sys.modules]))
"""


def test_a_worker_knows_every_stored_task_name_without_loading_torch():
    time_limits, has_torch = json.loads(
        subprocess.check_output([sys.executable, "-c", START_LIKE_A_WORKER])
    )
    assert time_limits.keys() >= STORED_NAMES
    assert time_limits["generation.train"] == 60 * 24 * 3600
    assert not has_torch
