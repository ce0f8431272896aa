"""How near a job comes to the ideal time, against a stand-in that takes a second for each reply.

    python -m benchmarks.endpoints [--requests 1000] [--concurrency 32]

A real worker summarises a corpus. The time runs from queueing the system until it has finished.
"""

import argparse
import math
import os
import tempfile
import time

import django

SECONDS_PER_REPLY = 1
TEXT = "The ferry left the harbour at dawn, with forty passengers and the post. " * 40


def measure(requests: int, concurrency: int) -> None:
    from annotation.kinds.systems import changes
    from generation.endpoints import uses
    from generation.models import Endpoint
    from panch import workers
    from panch.management.base import prepare_database
    from tests.support.endpoints import Reply, serving
    from tests.support.study import corpus_of, record

    prepare_database()
    corpus = corpus_of([record(number, f"{number}. {TEXT}") for number in range(requests)])
    with serving() as server, workers.LocalWorker():
        model = server.register(concurrency=concurrency)
        uses.TEST.request(Endpoint.objects.get().pk)  # so that the worker is up
        while not Endpoint.objects.get().tested_at:
            time.sleep(0.1)
        server.bodies.clear()
        server.answer = lambda prompt: Reply(seconds=SECONDS_PER_REPLY)
        began = time.monotonic()
        changes.run(corpus, None, model=model)
        while not corpus.systems.get().is_finished:
            time.sleep(0.1)
        seconds = time.monotonic() - began
    ideal = math.ceil(requests / concurrency) * SECONDS_PER_REPLY
    stored = corpus.systems.get().outputs.count()
    print(f"Sent: {len(server.bodies):,}. At once: {server.most_at_once}. Stored: {stored:,}.")
    print(f"{seconds:.1f} s, which is {seconds / ideal:.2f} times the ideal of {ideal} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--concurrency", type=int, default=32)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
        os.environ |= {"PANCH_HOME": home, "DJANGO_SETTINGS_MODULE": "panch.settings"}
        django.setup()
        measure(given.requests, given.concurrency)


if __name__ == "__main__":
    main()
