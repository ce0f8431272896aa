import json
from argparse import ArgumentParser, ArgumentTypeError
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from corpora.formats.outputs import OutputRecord, read_outputs, read_outputs_for, read_references
from panch.management import reading
from panch.management.base import PanchCommand

METRICS = ("rouge",)


def metric_names(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if unknown := [name for name in names if name not in METRICS]:
        raise ArgumentTypeError(f"no metric {unknown[0]!r}; choose from {', '.join(METRICS)}")
    return names


class Command(PanchCommand):
    help = (
        "Score summaries against references with ROUGE, from 0 to 100.\n"
        "With several references, each score is against the one that suits the summary best."
    )
    example = (
        "panch score outputs.csv --json    # columns: id, system, summary, reference\n"
        "  panch score outputs.csv --references references.jsonl"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--metrics", type=metric_names, default="rouge", help="default: rouge")
        parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
        parser.add_argument(
            "--references",
            type=Path,
            metavar="FILE",
            help="a test set with id and references, such as `panch export --table references` "
            "writes, in the place of FILE's own",
        )
        reading.add_file_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        records = self.read(file, options)
        from generation.ml import rouge  # slow, so after the checks

        by_system: defaultdict[str, list[OutputRecord]] = defaultdict(list)
        for record in records:
            by_system[record.system].append(record)
            if any(map(rouge.is_mostly_unread, record.references)):
                self.tell(f"{file}, {record.place}: ROUGE reads only a-z and 0-9, so it scores low")
        if len({frozenset(record.id for record in own) for own in by_system.values()}) > 1:
            self.tell(f"{file}: the systems cover different ids, so their means do not compare")
        systems = {
            name: rouge.mean_rouge([r.summary for r in own], [r.references for r in own])
            for name, own in by_system.items()
        }
        sizes = {len(record.references) for record in records}
        signature = rouge.signature(sizes.pop() if len(sizes) == 1 else "var")
        if options["json"]:
            counts = {name: len(own) for name, own in by_system.items()}
            reply = {"systems": systems, "summaries": counts, "signature": signature}
            self.stdout.write(json.dumps(reply, ensure_ascii=False, indent=2))
            return
        width = max(len("system"), *map(len, systems))
        self.stdout.write(f"{'system':<{width}}" + "".join(f"{v:>8}" for v in rouge.VARIANTS))
        for name, scores in systems.items():
            self.stdout.write(f"{name:<{width}}" + "".join(f"{s:8.2f}" for s in scores.values()))
        self.stdout.write(signature)

    def read(self, file: Path, options: dict[str, Any]) -> list[OutputRecord]:
        if not (path := options["references"]):
            return reading.read(self, read_outputs, file, options)
        test_set: defaultdict[str, list[str]] = defaultdict(list)
        for own_id, texts in reading.read(self, read_references, path, options | {"format": None}):
            test_set[own_id] += texts
        records = reading.read(self, partial(read_outputs_for, test_set), file, options)
        if lacking := len(test_set.keys() - {record.id for record in records}):
            self.tell(f"{file}: it has no summary for {lacking:,} of the test set's ids")
        return records
