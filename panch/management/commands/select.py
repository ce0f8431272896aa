from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpora.errors import Refusal
from corpora.formats.contents import read_with_originals
from corpora.formats.writing import json_line
from generation.ml.options import STARTER
from panch.management import reading, selectors
from panch.management.base import PanchCommand
from panch.management.progress import in_batches

SOURCES_AT_ONCE = 32


class Command(PanchCommand):
    help = "Pick the best of each source's candidates, and add its index as `selected`."
    example = "panch select candidates.jsonl --by quality > selected.jsonl"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--by",
            choices=selectors.RULES,
            default="quality",
            help="length is the length reward, and normalised is length normalisation; "
            "both need the scores that `panch summarize` writes (default: quality)",
        )
        selectors.add_for_files(parser, "--model", "--selector")
        reading.add_file_options(parser)
        reading.add_aligned_options(parser)

    def handle(self, *, file: Path, by: str, **options: Any) -> None:
        records = reading.read(self, read_with_originals, file, options)
        picker = selectors.Picker(self, by, records, options, STARTER)
        problems = [picker.problem(record) for record in records]
        reading.report(self, file, list(filter(None, problems)), strict=options["strict"])
        usable = [record for record, problem in zip(records, problems, strict=True) if not problem]
        if not usable:
            raise Refusal(f"{file}: it holds no candidates to pick from")
        for batch in in_batches(usable, picker.picks, size=SOURCES_AT_ONCE):
            for record, picked in batch:
                self.stdout.write(json_line(record.as_json() | picked))
