"""A cycle's CPU time as a share of an earlier commit's. Both servers run, and take turns."""

import json
import subprocess
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from django.db import connection

from benchmarks.load.annotators import Annotator, WithThreeRequests
from benchmarks.load.server import Server, serving
from tests.support.commands import Site

SHARE = 0.6
CYCLES_A_TURN = 10
REPOSITORY = Path(__file__).resolve().parents[2]
# Run by the earlier commit, so it uses only names that its own benchmark has.
PREPARE = """
import json
from panch.management.base import prepare_database
prepare_database()
from benchmarks.load.annotators import Annotator
from benchmarks.load.campaigns import members, open_campaign, settle
member = members.add(open_campaign("small", {tasks}), "simulated")
print(json.dumps(Annotator(member, "").headers))
settle()
"""


def beside(
    server: Server, annotator: Annotator, folder: Path, postgres: Any, options: Namespace
) -> Iterator[str]:
    site = _checked_out(options.beside, folder / "earlier", postgres)
    prepared = site.run("shell", "-c", PREPARE.format(tasks=options.tasks[0]))
    headers = json.loads(prepared.out.splitlines()[-1])
    with serving(site, postgres, options.processes) as earlier:
        sides = [(earlier, WithThreeRequests("small", headers, earlier.host)), (server, annotator)]
        turns = max(1, options.cycles // CYCLES_A_TURN)
        # The first three turns open connections and fill caches.
        spent = np.array([[_turn(*side) for side in sides] for _ in range(3 + turns)])[3:]
        megabytes = earlier.largest_megabytes()
    each = 1000 * spent.mean(axis=0) / CYCLES_A_TURN
    print(f"\n{'A cycle, in CPU ms':<20}{'web':>6}{'database':>10}{'both':>7}")
    for name, (web, database) in zip((options.beside, "this one"), each, strict=True):
        print(f"{name:<20}{web:6.1f}{database:10.1f}{web + database:7.1f}")
    share = each[1].sum() / each[0].sum()
    print(f"That is {share:.2f} of {options.beside}, whose largest process has {megabytes:.0f} MB.")
    if share > SHARE:
        yield f"{SHARE} of the CPU time of {options.beside}"


def _checked_out(commit: str, folder: Path, postgres: Any) -> Site:
    (code := folder / "code").mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=REPOSITORY)
    subprocess.run(["tar", "-x"], input=archive, cwd=code, check=True)
    site = Site(folder)
    site.environment["PYTHONPATH"] = str(code)
    if postgres:
        with connection.cursor() as cursor:
            cursor.execute("CREATE DATABASE earlier")
        site.environment["DATABASE_URL"] = f"{postgres.address}/earlier"
    return site


def _turn(server: Server, annotator: Annotator) -> Any:
    before = server.cpu_seconds()
    for _ in range(CYCLES_A_TURN):
        annotator.cycle()
    return np.subtract(server.cpu_seconds(), before)
