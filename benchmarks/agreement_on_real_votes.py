"""Run `panch agreement` and `panch aggregate` on real votes, beside other tools' values.

    python -m benchmarks.agreement_on_real_votes FOLDER

FOLDER, or its subfolder votes, holds rte and bluebird (zhangyuc/SpectralMethodsMeetEM) as
NAME.csv and NAME_truth.csv, summeval.jsonl (CogComp/stat-analysis-experiments), and
dialsummeval_crowd.csv and dialsummeval_students.jsonl.gz (kite99520/DialSummEval).
"""

import argparse
import csv
import gzip
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# From krippendorff 0.9, crowd-kit 1.4 and the SummEval paper.
ALPHAS = {"rte": "0.241479", "bluebird": "0.125501", "summeval": "0.4920"}
ACCURACIES = {
    ("rte", "dawid-skene"): "0.9275",
    ("bluebird", "majority"): "0.7593",
    ("bluebird", "dawid-skene"): "0.8889",
    ("bluebird", "dawid-skene --rounds 2"): "0.8889",  # where crowd-kit stops on this file
}
Rows = Iterator[dict[str, object]]


def panch(*arguments: object) -> str:
    command = [sys.executable, "-m", "panch", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def agreement(path: Path, level: str) -> Any:
    return json.loads(panch("agreement", path, "--level", level, "--json"))


def labels(lines: Iterable[str]) -> dict[str, str]:
    return {row["item"]: row["label"] for row in csv.DictReader(lines)}


def summeval_crowd(path: Path) -> Rows:
    """The file does not say who the workers were, so each is named by their place in the list."""
    for record in map(json.loads, path.read_text().splitlines()):
        scores = record["metrics"]["turker"]
        for place, own in enumerate(zip(*scores.values(), strict=True), start=1):
            ids = {"id": record["instance_id"], "system": record["summarizer_id"], "rater": place}
            yield ids | dict(zip(scores, own, strict=True))


def students(path: Path) -> Rows:
    for record in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        for place, scores in enumerate(record["annotations"], start=1):
            yield {"id": record["id"], "system": record["model_id"], "rater": place, **scores}


def written(path: Path, rows: Rows) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def show(measure: str, value: float, expected: str) -> None:
    found = f"{value:.{len(expected) - 2}f}"
    print(f"{measure:<44}{found:<10}{'as expected' if found == expected else f'NOT {expected}'}")


def show_warnings(name: str, found: Any) -> None:
    for criterion, own in found["criteria"].items():
        low, high = own["intervals"]["alpha"]
        print(f"{f'{name}, {criterion} alpha':<44}{own['alpha']:.3f} [{low:.3f}, {high:.3f}]")
    for warning in found["warnings"]:
        print(f"  warning: {warning}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (folder / "votes").is_dir():
        folder /= "votes"
    for name in ("rte", "bluebird"):
        alpha = agreement(folder / f"{name}.csv", "nominal")["alpha"]
        show(f"{name}, nominal alpha", alpha, ALPHAS[name])
    for (name, method), expected in ACCURACIES.items():
        found = labels(
            panch("aggregate", folder / f"{name}.csv", "--method", *method.split()).splitlines()
        )
        truth = labels((folder / f"{name}_truth.csv").read_text().splitlines())
        accuracy = sum(found[item] == label for item, label in truth.items()) / len(truth)
        show(f"{name}, {method} accuracy", accuracy, expected)
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "votes.jsonl"
        crowd = agreement(written(path, summeval_crowd(folder / "summeval.jsonl")), "interval")
        show("SummEval crowd, pooled interval alpha", crowd["alpha"], ALPHAS["summeval"])
        show_warnings("SummEval crowd", crowd)
        crowd = agreement(folder / "dialsummeval_crowd.csv", "interval")
        show_warnings("DialSummEval crowd", crowd)
        three = written(path, students(folder / "dialsummeval_students.jsonl.gz"))
        show_warnings("DialSummEval students", agreement(three, "interval"))


if __name__ == "__main__":
    main()
