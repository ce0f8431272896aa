"""A Prolific study opens: hundreds of newcomers arrive within seconds, and each takes a task."""

import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import numpy as np

from annotation.models import Assignment, Campaign, ProlificStudy
from annotation.prolific import studies
from benchmarks.load.annotators import Participant
from benchmarks.load.server import Server

P95_MS = 1000
STEPS = ("entry", "page", "file", "next")


def open_study(campaign: Campaign) -> ProlificStudy:
    return studies.change(campaign, by=None, is_on=True, completed_code="SIMULATED")


def burst(
    server: Server, campaign: Campaign, files: Sequence[str], options: Namespace
) -> Iterator[str]:
    study = open_study(campaign)
    Participant(study, 0, server.host).arrive(files)  # as a lead tries a study before it opens
    people = [Participant(study, 1 + n, server.host) for n in range(options.arrivals)]
    start = time.monotonic() + 1  # for the threads to start
    moments = start + np.random.default_rng(0).uniform(0, options.within, len(people))
    before = server.cpu_seconds()
    with ThreadPoolExecutor(len(people)) as pool:
        outcomes = list(pool.map(_arrive, people, moments, [files] * len(people)))
    spent = 1000 * np.subtract(server.cpu_seconds(), before).sum() / len(people)
    errors = [error for _, error in outcomes if error]
    held = Assignment.objects.filter(task__campaign=campaign, seat__isnull=False).count() - 1
    print(
        f"\n{len(people)} people arrive within {options.within:g} s, and fetch {len(files)} files "
        f"each: {held} hold a task, {len(errors)} errors, {spent:.1f} ms of CPU a person.\n"
        f"{'In ms':<20}{'median':>8}{'p95':>8}{'longest':>8}"
    )
    times = {step: [s for one in people for s in one.seconds[step]] for step in STEPS}
    # Each step has its own p95, since the many quick files would hide the slow requests.
    for name, seconds in (times | {"until the task": [s for s, _ in outcomes]}).items():
        if seconds:
            median, p95, longest = 1000 * np.percentile(seconds, [50, 95, 100])
            print(f"{name:<20}{median:8.0f}{p95:8.0f}{longest:8.0f}")
            if name in STEPS and p95 >= P95_MS:
                yield f"p95 under {P95_MS} ms in a burst, for {name}"
    yield from {f"no errors in a burst: {error}" for error in errors}
    if held != len(people):
        yield "a task for everyone in a burst"


def _arrive(person: Participant, moment: float, files: Sequence[str]) -> tuple[float, str]:
    """The seconds until they had a task, and any error."""
    time.sleep(max(0, moment - time.monotonic()))
    try:
        person.arrive(files)
    except (OSError, HTTPException, ValueError, KeyError) as error:
        return time.monotonic() - moment, repr(error)
    return time.monotonic() - moment, ""
