"""CPU time and memory for inputs that are large in one direction, and for a tenth of each.

    python -m benchmarks.sizes [--shares 0.1 1] [--only files sliders crowd]

Each case runs in a new process. Its CPU time leaves out the start of that process, and its memory
is the peak of the whole process. The crowd is simulated, on SQLite in a temporary folder.
"""

import argparse
import csv
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.transfer import CANDIDATES, VOTERS, write_study

Work = Callable[[], object]
Case = tuple[str, int, Callable[[], Work]]  # its name, its size, and what prepares its work

QUESTIONS = ("content", "truthful", "grammatical")
PAGES = ("", "people/", "results/", "annotators/", "annotators/timesheet/")


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """A process's peak memory starts from that of its parent, so this one does no work itself."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def cost(prepare: Callable[[], Work]) -> tuple[float, float]:
    work = prepare()
    start = time.process_time()
    work()
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    return time.process_time() - start, peak


def reading_votes(path: Path, count: int) -> Work:
    from corpora.formats.files import InputFile
    from corpora.formats.votes import read_votes

    def work() -> None:
        if len(read_votes(InputFile(path), asked=frozenset(QUESTIONS))[0]) != count:
            raise AssertionError(f"{path.name} has {count:,} votes")

    return work


def reading_sources(path: Path, count: int) -> Work:
    from corpora.formats.contents import read_contents
    from corpora.formats.files import InputFile
    from corpora.formats.rows import FileError

    def work() -> None:
        records: list[Any] = []
        with suppress(FileError):
            records, _ = read_contents(InputFile(path))
        if len(records) != count:
            raise AssertionError(f"{path.name} has {count:,} sources")

    return work


def write_wide(path: Path, columns: int) -> None:
    with path.open("w", newline="") as file:
        write, rest = csv.writer(file).writerow, range(columns - 3)
        write(["item", "annotator", "label", *(f"c{number}" for number in rest)])
        for row in range(100):
            write([row, "asha", "yes", *(row * number % 7 for number in rest)])


def write_far_cells(path: Path, rows: int) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    sheet = (book := Workbook()).worksheets[0]
    for row in range(1, rows + 2):
        sheet[f"A{row}"] = f"Rain on day {row}." if row > 1 else "source"
        sheet[f"XFD{row}"].font = Font(bold=True)
    book.save(path)


def write_line(path: Path, size: int) -> None:
    path.write_text("source\n" + "rain, " * (size // 6) + "\n")


def files(folder: Path, share: float) -> Iterator[Case]:
    sets = round(1_000_000 * share / CANDIDATES / VOTERS)
    apart(write_study, folder / "sets.jsonl", path := folder / "votes.csv", sets)
    count = sets * CANDIDATES * VOTERS
    yield "votes, rows", count, partial(reading_votes, path, count)
    apart(write_wide, path := folder / "wide.csv", count := round(2000 * share))
    yield "CSV of 100 rows, columns", count, partial(reading_votes, path, 100)
    apart(write_far_cells, path := folder / "far.xlsx", count := round(10_000 * share))
    yield "workbook with XFD, rows", count, partial(reading_sources, path, count)
    apart(write_line, path := folder / "line.csv", count := round(50 * 2**20 * share))
    yield "one line, bytes", count, partial(reading_sources, path, 0)


def command(home: Path, *arguments: object) -> Work:
    import django
    from django.core.management import call_command

    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    os.environ |= {"PANCH_HOME": str(home), "DJANGO_SETTINGS_MODULE": "panch.settings"}
    django.setup()

    def work() -> None:
        with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
            call_command(*map(str, arguments), stderr=nowhere)

    return work


def sliders(folder: Path, share: float) -> Iterator[Case]:
    draw, count = random.Random(0), round(100_000 * share)
    with (path := folder / "slider.csv").open("w") as file:
        print("item,annotator,label", file=file)
        for item in range(count // VOTERS):
            truth = draw.gauss(50, 15)
            for voter in draw.sample(range(40), VOTERS):
                print(item, voter, draw.gauss(truth, 8), sep=",", file=file)
    for level in ("interval", "ordinal", "nominal"):
        arguments = ("agreement", path, "--level", level)
        yield f"{level} agreement, values", count, partial(command, folder, *arguments)


def build_crowd(home: Path, people: int) -> None:
    command(home, "runs")()
    from benchmarks.simulated_campaign import build

    build("crowd", sources=people, annotators=people, gold_each=1)


def loading(home: Path, address: str) -> Work:
    command(home)
    from django.test import Client

    from annotation.models import Person

    client = Client(headers={"Host": "127.0.0.1"})
    client.force_login(Person.objects.get(username="lead"))
    client.get("/")

    def work() -> None:
        if (status := client.get(address).status_code) != 200:
            raise AssertionError(f"{address} gave {status}")

    return work


def crowd(folder: Path, share: float) -> Iterator[Case]:
    """Each person answered five sets of seven on average, and one set of gold."""
    apart(build_crowd, home := folder / "home", people := round(20_000 * share))
    for page in PAGES:
        yield f"page /{page}, people", people, partial(loading, home, f"/campaigns/crowd/{page}")
    api = "/api/v1/campaigns/crowd/annotators/"
    yield "API annotators, people", people, partial(loading, home, api)
    export = ("export", "crowd", "--table", "votes", "--out", folder / "out.csv")
    yield "export votes, people", people, partial(command, home, *export)
    release = ("release", "crowd", "--name", "v1", "--out", folder / "v1.zip")
    yield "release, people", people, partial(command, home, *release)


def main() -> None:
    groups = {group.__name__: group for group in (files, sliders, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shares", type=float, nargs="+", default=[0.1, 1], help="of full size")
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    options = parser.parse_args()
    print(f"{'':<40}{'size':>12}{'CPU s':>8}{'peak MB':>9}{'load':>6}")
    for name in options.only:
        for share in options.shares:
            with tempfile.TemporaryDirectory() as folder:
                for case, size, prepare in groups[name](Path(folder), share):
                    cpu, peak = apart(cost, prepare)
                    load = os.getloadavg()[0]
                    print(f"{case:<40}{size:>12,}{cpu:8.2f}{peak:9.0f}{load:6.1f}", flush=True)


if __name__ == "__main__":
    main()
