from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotation.tables import json_line
from corpora.errors import Refusal
from corpora.formats.contents import read_sentences
from corpora.formats.rows import Problem
from panch.management import arguments, reading
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = "Write a summary of each exact length for every sentence, in JSON Lines."
    example = "panch summarize sentences.txt --lengths 7-13 --beam 5 > candidates.jsonl"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        arguments.add_generator(parser)
        reading.add_file_options(parser)

    def handle(
        self, *, file: Path, model: str, lengths: list[int], beam: int | None, **options: Any
    ) -> None:
        records = reading.read(self, read_sentences, file, options)
        from generation.ml.generator import Failure, Generator  # slow, so after the checks

        generator = Generator(model)
        beam = beam or generator.default_beam
        self.tell(f"Model {model} on {generator.device.type}, beam {beam}.")
        size, written = generator.batch_size(lengths, beam), 0
        with tqdm(total=len(records), unit="source", disable=None) as bar:
            for start in range(0, len(records), size):
                batch = records[start : start + size]
                results = generator.summarize([record.source for record in batch], lengths, beam)
                bar.clear()
                for record, result in zip(batch, results, strict=True):
                    if isinstance(result, Failure):
                        problem = Problem(f"{record.place} (id {record.id})", result.cause)
                        reading.report(self, file, [problem], strict=options["strict"])
                        continue
                    candidates = [asdict(summary) for summary in result]
                    self.stdout.write(json_line(record.as_json() | {"candidates": candidates}))
                    written += 1
                bar.update(len(batch))
        if not written:
            raise Refusal(f"{file}: no source could be summarised")
