import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from corpora.errors import Refusal
from corpora.formats.outputs import OutputRecord, read_outputs, read_outputs_for, read_references
from corpora.formats.writing import csv_line
from generation.ml.metrics.catalog import COLUMNS, Measured
from generation.ml.metrics.measuring import measure
from generation.ml.metrics.pooling import pooled
from panch.management import metrics, reading, terminal
from panch.management.base import PanchCommand

CUTS = {
    "source_cut": "sources read in part",
    "summary_cut": "summaries cut short",
    "text_cut": "summaries that a metric scored in part",
}


class Command(PanchCommand):
    help = (
        "Score summaries against references, from 0 to 100.\n"
        "A system's BLEU and chrF are corpus scores; the other metrics are means of its summaries."
    )
    example = (
        "panch score outputs.csv --json    # columns: id, system, summary, reference\n"
        "  panch score outputs.csv --references references.jsonl --metrics rouge,bertscore\n"
        "  panch score outputs.csv --each > scores.csv"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        shape = parser.add_mutually_exclusive_group()
        shape.add_argument("--json", action="store_true", help="print JSON instead of a table")
        shape.add_argument("--each", action="store_true", help="print each summary's scores as CSV")
        parser.add_argument(
            "--references",
            type=Path,
            metavar="FILE",
            help="a test set with id and references, such as `panch export --table references` "
            "writes, in the place of FILE's own",
        )
        reading.add_file_options(parser)
        metrics.add_arguments(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        names, settings = metrics.from_options(options, self.tell)
        records = self.read(file, options)
        if not options["each"]:
            records = self.shared(file, records)
        places: defaultdict[str, list[int]] = defaultdict(list)
        for place, record in enumerate(records):
            places[record.system].append(place)
        summaries, references = [r.summary for r in records], [r.references for r in records]
        columns: dict[str, Measured] = {}
        for name in names:
            columns |= measure(name, summaries, references, settings)
        signatures = {name: columns[COLUMNS[name][0]].signature for name in names}
        for note in metrics.wordnet_notes(signatures.values()):
            self.tell(note)
        cuts = {system: _cuts(records, columns, own) for system, own in places.items()}
        for system, counts in cuts.items():
            if found := [f"{CUTS[name]}: {count:,}" for name, count in counts.items() if count]:
                self.tell(f"{system}, cut at a token limit: {'; '.join(found)}")
        if options["each"]:
            self.write_each(records, columns)
            return
        systems = {
            system: {name: _system_score(name, column, own) for name, column in columns.items()}
            for system, own in places.items()
        }
        if options["json"]:
            reply = {
                "systems": systems,
                "summaries": {system: len(own) for system, own in places.items()},
                "cut": cuts,
                "signature": " ".join(signatures.values()),
                "signatures": signatures,
            }
            self.stdout.write(json.dumps(reply, ensure_ascii=False, indent=2))
        else:
            rows = ([name, *(f"{s:.2f}" for s in own.values())] for name, own in systems.items())
            self.stdout.write(terminal.table([["system", *columns], *rows]))
            self.stdout.write("\n".join(signatures.values()))

    def shared(self, file: Path, records: list[OutputRecord]) -> list[OutputRecord]:
        """Keep only the texts that every system summarised, so that none gains by skipping any."""
        covered: defaultdict[str, set[object]] = defaultdict(set)
        for record in records:
            covered[record.system].add(_text_of(record))
        common = set.intersection(*covered.values())
        if not common:
            raise Refusal(
                f"{file}: no id has a summary by every system, so their scores do not compare; "
                "score the systems in separate files, or give --each"
            )
        kept = [record for record in records if _text_of(record) in common]
        if len(kept) < len(records):
            sizes = ", ".join(f"{system} has {len(own):,}" for system, own in covered.items())
            self.tell(f"{file}: scored on the ids that all systems have, {len(common):,} ({sizes})")
        return kept

    def write_each(self, records: Sequence[OutputRecord], columns: Mapping[str, Measured]) -> None:
        self.stdout.write(csv_line(["id", "system", "metric", "value", "signature", "text_cut"]))
        for place, record in enumerate(records):
            for name, column in columns.items():
                row = [record.id, record.system, name, column.values[place], column.signature]
                self.stdout.write(csv_line([*row, place in column.cut]))

    def read(self, file: Path, options: dict[str, Any]) -> list[OutputRecord]:
        if not (path := options["references"]):
            return reading.read(self, read_outputs, file, options)
        test_set: defaultdict[str, list[str]] = defaultdict(list)
        for own_id, texts in reading.read(
            self, read_references, path, {name: options[name] for name in ("encoding", "strict")}
        ):
            test_set[own_id] += [text for text in texts if text not in test_set[own_id]]
        records = reading.read(self, partial(read_outputs_for, test_set), file, options)
        if lacking := len(test_set.keys() - {record.id for record in records}):
            self.tell(f"{file}: it has no summary for {lacking:,} of the test set's ids")
        return records


def _text_of(record: OutputRecord) -> object:
    return record.id or frozenset(record.references)


def _cuts(
    records: Sequence[OutputRecord], columns: Mapping[str, Measured], places: Sequence[int]
) -> dict[str, int | None]:
    """None where the file does not say."""
    marks: dict[str, list[bool | None]] = {
        "source_cut": [records[at].source_cut for at in places],
        "summary_cut": [records[at].summary_cut for at in places],
        "text_cut": [any(at in column.cut for column in columns.values()) for at in places],
    }
    return {name: None if set(own) == {None} else own.count(True) for name, own in marks.items()}


def _system_score(name: str, column: Measured, places: Sequence[int]) -> float:
    if column.counts is None:
        return fmean(column.values[at] for at in places)
    return pooled(name, list(map(sum, zip(*(column.counts[at] for at in places), strict=True))))
