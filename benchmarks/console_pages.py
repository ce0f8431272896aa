"""How long each page of the console takes, at the paper's size and at ten times that.

    python -m benchmarks.console_pages [--sources 500 5000] [--only results sets]

It uses SQLite in a temporary folder. With DATABASE_URL set, it makes a temporary database on that
server, beside the one named. Pages are found by walking the URL patterns, and loaded by a lead who
is also an admin. The exit status is 1 if a page fails or its median misses the target.
"""

import argparse
import logging
import os
import secrets
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import django
from django.db import connection
from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, reverse

PAPER_SOURCES = 500
TARGET_SECONDS, LARGE_TARGET_SECONDS = 0.5, 2.0


def routes(
    patterns: Sequence[URLPattern | URLResolver], inherited: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each named route, with the names of its parameters."""
    for pattern in patterns:
        parameters = (*inherited, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, parameters)
        elif pattern.name:
            yield pattern.name, parameters


def page_of(client: Client, name: str, choices: dict[str, list[Any]]) -> tuple[str, str]:
    """The first address of a route that gives a page, or else what it gave."""
    outcome = "no such address"
    for values in product(*choices.values()):
        address = reverse(name, kwargs=dict(zip(choices, values, strict=True)))
        reply = client.get(address)
        if reply.status_code == 200 and "html" in reply["Content-Type"]:
            return address, ""
        outcome = str(reply.status_code)
        if reply.status_code >= 500:
            break
    return "", outcome


def time_loads(client: Client, address: str, loads: int) -> tuple[list[float], list[float]]:
    walls, cpus = [], []
    for _ in range(loads):
        wall, cpu = time.perf_counter(), time.process_time()
        client.get(address)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return walls, cpus


def measure(sources: int, only: Sequence[str], loads: int) -> bool:
    # These need Django, which needs the temporary folder first.
    from annotation.kinds.admissibility.questions import FIELDS
    from annotation.models import Assignment, Person
    from benchmarks.simulated_campaign import LENGTHS, build

    campaign = build(f"sources-{sources}", sources=sources)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # as autovacuum would have, over a real study
            cursor.execute("ANALYZE")
    answers = campaign.seats.count() * len(LENGTHS) * len(FIELDS)
    target = TARGET_SECONDS if sources <= PAPER_SOURCES else LARGE_TARGET_SECONDS
    print(f"\n{sources:,} sources, {answers:,} answers, {connection.vendor}; target {target} s")
    print(f"{'Page':<24}{'median':>8}{'slowest':>9}{'CPU':>7}")

    client = Client(headers={"Host": "127.0.0.1"}, raise_request_exception=False)
    client.force_login(Person.objects.get(username="lead"))
    latest = Assignment.objects.filter(member__campaign=campaign).latest("pk")
    gold = campaign.tasks.exclude(gold_use="").latest("pk")
    ids = [latest.task_id, latest.member_id, gold.pk, latest.member.person_id, 1]
    is_met, passed_over = True, []
    for name, parameters in dict(routes(get_resolver().url_patterns)).items():
        if only and name not in only:
            continue
        known: dict[str, list[Any]] = {"slug": [campaign.slug], "pk": ids, "number": [1]}
        address, outcome = page_of(client, name, {key: known.get(key, []) for key in parameters})
        if not address:
            passed_over.append(f"{name} ({outcome})")
            is_met &= outcome != "500"
            continue
        walls, cpus = time_loads(client, address, loads)
        wall, cpu = statistics.median(walls), statistics.median(cpus)
        missed = "  over the target" if wall >= target else ""
        print(f"{name:<24}{wall:8.3f}{max(walls):9.3f}{cpu:7.3f}{missed}", flush=True)
        is_met &= not missed
    print("Not pages of this campaign:", ", ".join(passed_over) or "none")
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--only", nargs="+", default=[], metavar="ROUTE")
    parser.add_argument("--loads", type=int, default=5, help="timed, after one that is not")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("REDIS_URL", None)  # so that no real worker is sent a job
        os.environ |= {"PANCH_HOME": home, "DJANGO_SETTINGS_MODULE": "panch.settings"}
        django.setup()
        logging.getLogger("django.request").setLevel(logging.ERROR)
        database, own_name = connection.settings_dict, connection.settings_dict["NAME"]
        folder = f"{home}/" if connection.vendor == "sqlite" else ""
        database["TEST"]["NAME"] = f"{folder}panch_benchmark_{secrets.token_hex(4)}"
        connection.creation.create_test_db(verbosity=0, serialize=False)
        try:
            met = [measure(sources, options.only, options.loads) for sources in options.sources]
        finally:
            connection.creation.destroy_test_db(own_name, verbosity=0)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
