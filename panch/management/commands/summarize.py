from argparse import ArgumentParser
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from corpora.errors import Refusal
from corpora.formats.candidates import CandidateRecord
from corpora.formats.contents import read_sentences
from corpora.formats.rows import Problem
from corpora.formats.writing import json_line
from panch.management import arguments, reading, selectors
from panch.management.base import PanchCommand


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

        generator, fast = Generator(model), options["fast"]
        beam = options["beam"] or generator.default_beam
        self.tell(f"Model {model} on {generator.device.type}, beam {beam}.")
        size, written = generator.batch_size(lengths, beam, fast=fast), 0
        with tqdm(total=len(records), unit="source", disable=None) as bar:
            for start in range(0, len(records), size):
                batch, done = records[start : start + size], []
                results = generator.summarize(
                    [one.source for one in batch], lengths, beam, fast=fast
                )
                bar.clear()
                for record, result in zip(batch, results, strict=True):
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
                bar.update(len(batch))
        if not written:
            raise Refusal(f"{file}: no source could be summarised")
