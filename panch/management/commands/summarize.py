from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from corpora.errors import Refusal
from corpora.formats.candidates import CandidateRecord
from corpora.formats.contents import read_sentences
from corpora.formats.rows import Problem
from corpora.formats.sources import SourceRecord
from corpora.formats.writing import json_line
from generation.ml.options import with_defaults
from panch.management import arguments, reading, selectors
from panch.management.base import PanchCommand
from panch.management.progress import in_batches


class Command(PanchCommand):
    help = "Write a summary of each exact length for every sentence, in JSON Lines."
    example = "panch summarize sentences.txt --lengths 7-13 --select quality > candidates.jsonl"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        arguments.add_generator(parser)
        parser.add_argument(
            "--select", choices=selectors.RULES, help="also pick one, as `panch select --by` does"
        )
        selectors.add_for_files(parser, "--selector")
        reading.add_file_options(parser)

    def handle(self, *, file: Path, model: str, lengths: list[int], **options: Any) -> None:
        records = reading.read(self, read_sentences, file, options)
        picker = selectors.Picker(self, options["select"], records, options, model)
        from generation.ml.generator.model import (
            Failure,
            Generator,  # slow, so after the checks
        )

        generator = Generator(model)
        search, fast = with_defaults(model, options["search"], options["fast"])
        beam = options["beam"] or generator.default_beam
        mode = f"fast mode in {generator.precision_for(fast=True)}" if fast else "exact"
        self.tell(
            f"Model {model} on {generator.device.type}, beam {beam}, search {search}, {mode}."
        )

        def summarize(batch: Sequence[SourceRecord]) -> Sequence[Any]:
            sources = [one.source for one in batch]
            return generator.summarize(sources, lengths, beam, fast=fast, search=search)

        size, written = generator.batch_size(lengths, beam, fast=fast), 0
        for batch in in_batches(records, summarize, size=size):
            done = []
            for record, result in batch:
                if isinstance(result, Failure):
                    problem = Problem(f"{record.place} (id {record.id})", result.cause)
                    reading.report(self, file, [problem], strict=options["strict"])
                else:
                    candidates = [CandidateRecord(**asdict(summary)) for summary in result]
                    done.append(replace(record, candidates=candidates))
            picks = picker.picks(done) if options["select"] else [{}] * len(done)
            for record, picked in zip(done, picks, strict=True):
                self.stdout.write(json_line(record.as_json() | picked))
            written += len(done)
        if not written:
            raise Refusal(f"{file}: no source could be summarised")
