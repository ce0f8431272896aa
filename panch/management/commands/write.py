from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

from corpora.formats.summarising import read_for_writing
from corpora.formats.writing import json_line
from generation.ml.options import model_argument
from generation.ml.text_models.settings import DEFAULT_SUMMARISER, DIRECTIONS, trained_direction
from generation.systems import learnt
from panch.management import decoding, reading
from panch.management.base import PanchCommand
from panch.management.progress import TEXT_BATCHES, in_batches


class Command(PanchCommand):
    help = "Summarise texts with a Hugging Face model, in JSON Lines that `panch score` reads."
    example = "panch write chats.jsonl --model my-summarizer > summaries.jsonl"

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE")
        add(
            "--model",
            type=model_argument,
            default=DEFAULT_SUMMARISER,
            help="a folder, or a name on the Hugging Face hub (default: %(default)s)",
        )
        add(
            "--direction",
            choices=DIRECTIONS,
            help="from and to English or Hinglish (default: the model's own, or e2e)",
        )
        add("--system", metavar="NAME", help="default: the last part of the model's name")
        decoding.add_arguments(parser)
        reading.add_file_options(parser)

    def handle(self, *, file: Path, model: str, **options: Any) -> None:
        trained = trained_direction(model)
        direction = options["direction"] or trained or "e2e"
        if trained and trained != direction:
            self.tell(f"{model} was trained for {trained}, not {direction} (warning)")
        records = reading.read(self, lambda f: read_for_writing(f, direction), file, options)
        texts = [(at, one.source) for at, one in enumerate(records)]
        texts += [(at, one.chat.source) for at, one in enumerate(records) if one.chat]
        if seen := len(learnt.among(model, texts)):
            self.tell(f"{model} was trained on {seen:,} of these {len(records):,} (warning)")
        from generation.ml.text_models.model import TextModel  # slow, so after the checks

        text_model, asked = TextModel(model), decoding.from_options(options)
        self.tell(f"Model {model} ({text_model.revision}), {direction}.")
        system = options["system"] or Path(model).name
        batches = in_batches(
            records,
            lambda batch: text_model.summarise(
                [one.source for one in batch], direction, asked, chats=bool(records[0].chat)
            ),
            **TEXT_BATCHES,
        )
        for record, written in chain.from_iterable(batches):
            where = f"{file}, {record.place} (id {record.id})"
            if written.source_cut:
                self.tell(f"{where}: the model read only its beginning (warning)")
            if written.output_cut:
                self.tell(f"{where}: the summary is cut short at --max-new-tokens (warning)")
            row = {"id": record.id, "system": system, "summary": written.text}
            marks = {"source_cut": written.source_cut, "summary_cut": written.output_cut}
            reference: dict[str, object] = {"reference": record.summary} if record.summary else {}
            if record.other_summaries:
                reference["references"] = [record.summary, *record.other_summaries]
            views = {"views": written.views} if written.views else {}
            self.stdout.write(json_line({**row, **reference, **marks, **views}))
