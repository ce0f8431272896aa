"""How long annotators wait while 100,000 sources or a million votes are previewed and imported.

    python -m benchmarks.imports [--share 0.1] [--sqlite]

Two simulated annotators answer on a real server, with a short pause between tasks. One is in the
campaign that takes the votes, and one in another. Each figure is that of one `panch` command. The
texts are random words and the votes are simulated. The exit status is 1 if a target is missed.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any

from benchmarks import transfer
from benchmarks.own_site import own_site

TARGET_WAIT, TARGET_SECONDS, TARGET_MB = 1, 60, 500
PAUSE_SECONDS = 0.2


def run(*arguments: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", "panch", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    return time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6


@contextmanager
def at_work(annotators: list[Any]) -> Iterator[list[float]]:
    """Gives the seconds of every request, once the block has ended. A failed one raises."""
    stop, seconds = Event(), list[float]()

    def work(annotator: Any) -> None:
        annotator.connection.close()
        annotator.connection.timeout = 120
        while not stop.wait(PAUSE_SECONDS):
            reply = annotator.post("next", f"campaigns/{annotator.campaign}/next/", {})
            if reply["state"] == "assigned":
                annotator.open(reply)
                annotator.reveal()
                annotator.answer()
        seconds.extend(chain(*annotator.seconds.values()))
        annotator.seconds.clear()

    with ThreadPoolExecutor() as pool:
        working = [pool.submit(work, one) for one in annotators]
        try:
            yield seconds
        finally:
            stop.set()
        for one in working:
            one.result()


def measure(folder: Path, postgres: Any, share: float) -> bool:
    from django.db import connection

    from annotation.accounts import members
    from annotation.models import Campaign
    from benchmarks.load.annotators import Annotator
    from benchmarks.load.campaigns import open_campaign, settle
    from benchmarks.load.server import serving
    from generation.models import Job
    from tests.support.commands import Site

    count = math.ceil(transfer.VOTE_ROWS * share / transfer.CANDIDATES / transfer.VOTERS)
    transfer.write_study(sets := folder / "sets.jsonl", votes := folder / "votes.csv", count)
    transfer.write_sources(sources := folder / "sources.csv", round(transfer.SOURCES * share))
    run("import", sets, "--corpus", "news")
    run("campaign", "create", "study", "--kind", "admissibility", "--corpus", "news")
    Campaign.objects.update(is_simulated=True)
    campaigns = [Campaign.objects.get(), open_campaign("other", 2000)]
    Job.objects.update(state=Job.State.CANCELLED)  # the selectors would need their models
    settle()
    steps: dict[str, tuple[object, ...]] = {
        "sources, preview": ("import", sources, "--corpus", "new", "--preview"),
        "sources, new corpus": ("import", sources, "--corpus", "new"),
        "sources, into one": ("import", sources, "--corpus", "other"),
        "votes, preview": ("votes", "import", votes, "--campaign", "study", "--preview"),
        "votes": ("votes", "import", votes, "--campaign", "study"),
    }
    print(f"{'':<20}{'wall s':>8}{'CPU s':>7}{'MB':>6}{'requests':>10}{'slowest s':>11}{'load':>6}")
    is_met = True
    with serving(Site(folder), postgres, 2) as server:
        people = [
            Annotator.of(members.add(one, f"in-{one.slug}"), server.host) for one in campaigns
        ]
        connection.close()
        with at_work(people):
            time.sleep(3)  # the server's first requests load its code
        for name, command in steps.items():
            with at_work(people) as seconds:
                wall, cpu, megabytes = run(*command)
            is_missed = max(seconds) > TARGET_WAIT or wall > TARGET_SECONDS or megabytes > TARGET_MB
            print(
                f"{name:<20}{wall:8.1f}{cpu:7.1f}{megabytes:6.0f}{len(seconds):10,}"
                f"{max(seconds):11.2f}{os.getloadavg()[0]:6.1f}{'  missed' * is_missed}",
                flush=True,
            )
            is_met &= not is_missed
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full size")
    parser.add_argument("--sqlite", action="store_true", help="`panch serve`, as it starts unset")
    options = parser.parse_args()
    with own_site(sqlite=options.sqlite) as (folder, postgres):
        is_met = measure(folder, postgres, options.share)
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
