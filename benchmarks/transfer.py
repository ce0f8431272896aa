"""Time and memory to import 100,000 sources and to export a million vote rows, and a tenth of each.

    python -m benchmarks.transfer [--shares 0.1 1] [--only import|export] [--workbook]

Each figure is that of one `panch` command, from its start to its end, on SQLite in a temporary
folder. The texts are random words and the votes are simulated. The exit status is 1 if a target
is missed, or if a row costs more CPU time at the largest size than linear growth allows.
"""

import argparse
import csv
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SOURCES, VOTE_ROWS = 100_000, 1_000_000
CANDIDATES, VOTERS, CROWD = 7, 5, 40
TARGET_SECONDS, TARGET_MB = 30, 400
LINEAR_SLACK = 1.25
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprst" for vowel in "aeiou"]


@dataclass(frozen=True)
class Cost:
    name: str
    rows: int
    wall: float
    cpu: float
    megabytes: float
    has_target: bool

    @property
    def is_missed(self) -> bool:
        return self.has_target and (self.wall >= TARGET_SECONDS or self.megabytes >= TARGET_MB)


class Site:
    """An empty, migrated installation."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        own = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        self.environment, self.log = own | {"PANCH_HOME": str(folder)}, folder / "log.txt"
        self.run("runs")

    def run(self, *arguments: object) -> tuple[float, float, float]:
        """Wall seconds, CPU seconds and peak megabytes."""
        command = [sys.executable, "-m", "panch", *map(str, arguments)]
        start = time.perf_counter()
        with self.log.open("w") as log:
            process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
            _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(self.log.read_text())
        unit = 1 if sys.platform == "darwin" else 1024
        wall = time.perf_counter() - start
        return wall, used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6

    def expect(self, words: str) -> None:
        if words not in (said := self.log.read_text()):
            sys.exit(f"expected {words!r}, and got: {said}")


def sentences(seed: int) -> Iterator[list[str]]:
    """Of 30 words each, as Gigaword's have."""
    draw = random.Random(seed)
    words = ["".join(draw.choices(SYLLABLES, k=draw.randint(1, 4))) for _ in range(20_000)]
    while True:
        yield draw.choices(words, k=30)


def write_sources(path: Path, count: int) -> None:
    from corpora.formats import writing

    columns = dict.fromkeys(("id", "source", "summary"), str)
    rows = (
        {"id": f"s{number}", "source": " ".join(words) + ".", "summary": " ".join(words[:9])}
        for number, words in zip(range(count), sentences(1), strict=False)
    )
    with path.open("wb") as file:
        if path.suffix == ".xlsx":
            file.write(writing.workbook(columns, rows, count))
        elif path.suffix == ".parquet":
            file.writelines(writing.parquet(columns, rows))
        elif path.suffix == ".csv":
            file.writelines(writing.encoded(writing.csv_lines(columns, rows, for_excel=True)))
        else:
            file.writelines(writing.encoded(map(writing.json_line, rows)))


def write_study(sets: Path, votes: Path, count: int) -> None:
    draw = random.Random(2)
    with sets.open("w") as sets_file, votes.open("w", newline="") as votes_file:
        write = csv.writer(votes_file).writerow
        questions = ("content", "truthful", "grammatical")
        write(("document", "text", "annotator", *questions, "answering_seconds", "simulated"))
        for number, words in zip(range(count), sentences(3), strict=False):
            texts = [" ".join(words[: 6 + extra]) + "." for extra in range(CANDIDATES)]
            record = {"id": number, "source": " ".join(words) + ".", "candidates": texts}
            print(json.dumps(record), file=sets_file)
            for voter in draw.sample(range(CROWD), VOTERS):
                seconds = round(draw.uniform(20, 90), 2)
                for text in texts:
                    answers = [draw.random() < 0.8 for _ in questions]
                    write((number, text, f"simulated-{voter}", *answers, seconds, True))


def rows_in(path: Path) -> int:
    if path.suffix == ".parquet":
        import pyarrow.parquet

        return int(pyarrow.parquet.read_metadata(path).num_rows)
    if path.suffix == ".xlsx":
        from openpyxl import load_workbook

        return sum(1 for _ in load_workbook(path, read_only=True).worksheets[0].values) - 1
    with path.open("rb") as file:
        return sum(1 for _ in file) - (path.suffix == ".csv")


def imports(folder: Path, share: float, aside: ProcessPoolExecutor) -> Iterator[Cost]:
    count, site = round(SOURCES * share), Site(folder / "importing")
    for format in ("csv", "jsonl", "parquet", "xlsx"):
        aside.submit(write_sources, path := folder / f"sources.{format}", count).result()
        yield Cost(f"import {format}", count, *site.run("import", path, "--corpus", format), True)
        site.expect(f"{count:,} documents added")
    again = site.run("import", folder / "sources.csv", "--corpus", "csv")
    yield Cost("import csv again", count, *again, True)
    site.expect(f"{count:,} there already")


def exports(
    folder: Path, share: float, aside: ProcessPoolExecutor, workbook: bool
) -> Iterator[Cost]:
    count, site = math.ceil(VOTE_ROWS * share / CANDIDATES / VOTERS), Site(folder / "exporting")
    rows = count * CANDIDATES * VOTERS
    write_study(sets := folder / "sets.jsonl", votes := folder / "votes.csv", count)
    yield Cost("import sets of 7", count, *site.run("import", sets, "--corpus", "news"), False)
    site.run("campaign", "create", "study", "--kind", "admissibility", "--corpus", "news")
    stored = site.run("votes", "import", votes, "--campaign", "study")
    yield Cost("import votes", rows, *stored, False)
    for format in ("csv", "jsonl", "parquet", *["xlsx"] * workbook):
        out = folder / f"out.{format}"
        spent = site.run("export", "study", "--table", "votes", "--pseudonyms", "--out", out)
        if (written := aside.submit(rows_in, out).result()) != rows:
            sys.exit(f"{out.name} has {written:,} rows, not {rows:,}")
        yield Cost(f"export {format}", rows, *spent, format != "xlsx")


def measure(share: float, only: str | None, workbook: bool) -> Iterator[Cost]:
    # A command's peak memory starts from that of its parent, so this process loads no libraries.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as aside:
        if only != "export":
            yield from imports(Path(folder), share, aside)
        if only != "import":
            yield from exports(Path(folder), share, aside, workbook)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shares", type=float, nargs="+", default=[0.1, 1], help="of full size")
    parser.add_argument("--only", choices=["import", "export"])
    parser.add_argument("--workbook", action="store_true", help="export xlsx too, with no target")
    options = parser.parse_args()
    print(f"{'':<18}{'rows':>10}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}{'load':>6}{'growth':>8}")
    smallest: dict[str, Cost] = {}
    is_met = True
    for share in sorted(options.shares):
        for cost in measure(share, options.only, options.workbook):
            small = smallest.setdefault(cost.name, cost)
            growth = cost.cpu / small.cpu
            is_steep = cost.has_target and growth > LINEAR_SLACK * cost.rows / small.rows
            notes = "  over the target" * cost.is_missed + "  worse than linear" * is_steep
            print(
                f"{cost.name:<18}{cost.rows:>10,}{cost.wall:8.1f}{cost.cpu:8.1f}"
                f"{cost.megabytes:9.0f}{os.getloadavg()[0]:6.1f}{growth:7.1f}x{notes}",
                flush=True,
            )
            is_met &= not notes
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
