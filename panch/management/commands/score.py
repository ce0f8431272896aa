import json
from argparse import ArgumentParser, ArgumentTypeError
from collections import defaultdict
from pathlib import Path
from typing import Any

from corpora.formats.outputs import OutputRecord, read_outputs
from panch.management import reading
from panch.management.base import PanchCommand

METRICS = ("rouge",)


def metric_names(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if unknown := [name for name in names if name not in METRICS]:
        raise ArgumentTypeError(f"no metric {unknown[0]!r}; choose from {', '.join(METRICS)}")
    return names


class Command(PanchCommand):
    help = "Score summaries against references with ROUGE, from 0 to 100."
    example = "panch score outputs.csv --json    # columns: id, system, summary, reference"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--metrics", type=metric_names, default="rouge", help="default: rouge")
        parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
        reading.add_file_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        records = reading.read(self, read_outputs, file, options)
        from generation.ml import rouge  # slow, so after the checks

        by_system: defaultdict[str, list[OutputRecord]] = defaultdict(list)
        for record in records:
            by_system[record.system].append(record)
            if rouge.is_mostly_unread(record.reference):
                self.tell(f"{file}, {record.place}: ROUGE reads only a-z and 0-9, so it scores low")
        if len({frozenset(record.id for record in own) for own in by_system.values()}) > 1:
            self.tell(f"{file}: the systems cover different ids, so their means do not compare")
        systems = {
            name: rouge.mean_rouge([r.summary for r in own], [r.reference for r in own])
            for name, own in by_system.items()
        }
        if options["json"]:
            counts = {name: len(own) for name, own in by_system.items()}
            reply = {"systems": systems, "summaries": counts, "signature": rouge.signature()}
            self.stdout.write(json.dumps(reply, ensure_ascii=False, indent=2))
            return
        width = max(len("system"), *map(len, systems))
        self.stdout.write(f"{'system':<{width}}" + "".join(f"{v:>8}" for v in rouge.VARIANTS))
        for name, scores in systems.items():
            self.stdout.write(f"{name:<{width}}" + "".join(f"{s:8.2f}" for s in scores.values()))
        self.stdout.write(rouge.signature())
