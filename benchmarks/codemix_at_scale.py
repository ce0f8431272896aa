"""How long tagging and the statistics page take at GupShup's size, without the entity model.

    python -m benchmarks.codemix_at_scale FILE [--chats 6831]

FILE holds translated chats, in any form that `panch import` reads. They are repeated under new
ids, and go through Panch's own import and jobs in a temporary data folder.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import django
from celery import current_app
from django.core.management import call_command
from django.test import Client

from corpora.formats.chats import read_parallel
from corpora.formats.files import InputFile

PAGE_LOADS = 5


@contextmanager
def timed(label: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{label:<36}{wall:8.2f} s wall{cpu:8.2f} s CPU", flush=True)


def write_repeated(source: Path, count: int, target: Path) -> None:
    records, _ = read_parallel(InputFile(source))
    with target.open("w", encoding="utf-8") as file:
        for number, record in enumerate(islice(cycle(records), count)):
            print(json.dumps(record.as_json() | {"id": str(number)}), file=file)


def measure(file: Path) -> None:
    # These need Django, which needs the temporary folder first.
    from annotation.accounts import credentials, members
    from annotation.kinds.translation import analysis, preparation, setup
    from annotation.models import Campaign, Snapshot
    from corpora.codemix import taggers
    from generation.models import Job

    def work(task: str) -> None:
        while job := Job.objects.filter(task=task, state=Job.State.QUEUED).first():
            current_app.tasks[task].apply(args=(job.pk,), throw=True)

    current_app.loader.import_default_modules()
    with timed("Import"):
        call_command("import", str(file), "--corpus", "chats")
    call_command("campaign", "create", "chats", "--kind", "translation", "--corpus", "chats")
    campaign = Campaign.objects.get()
    with timed("Prepare tasks"):
        work(preparation.JOB.name)
    for tagger in taggers.NAMES:
        setup.change(campaign, tagger=tagger, uses_ner=False)
        with timed(f"Tag and report: {tagger}"):
            work(analysis.JOB.name)
        turns = Snapshot.objects.get().report["groups"]["all"]["turns"]
        print("  {conversations:,} chats, {utterances:,} turns, C_avg {c_avg:.2f}".format(**turns))
    analysis.request_refresh(campaign)
    with timed("Report again, with nothing to tag"):
        work(analysis.JOB.name)

    client = Client(headers={"Host": "127.0.0.1"})
    client.get(credentials.new_sign_in_path(members.add(campaign, "lead", role="lead").person))
    for load in range(1, PAGE_LOADS + 1):
        with timed(f"Statistics page, load {load}"):
            page = client.get("/campaigns/chats/statistics/")
        assert b"Spelling variants" in page.content


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--chats", type=int, default=6831)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for name in ("DATABASE_URL", "REDIS_URL"):  # so that no real data is touched
            os.environ.pop(name, None)
        os.environ |= {"PANCH_HOME": home, "DJANGO_SETTINGS_MODULE": "panch.settings"}
        django.setup()
        repeated = Path(home) / "chats.jsonl"
        write_repeated(options.file, options.chats, repeated)
        measure(repeated)


if __name__ == "__main__":
    main()
