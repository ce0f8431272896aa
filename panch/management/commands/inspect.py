from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from corpora.formats.contents import read_contents
from corpora.formats.writing import json_line
from panch.management import reading
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = "Print a file's texts or chats as they would be stored, in JSON Lines."
    example = "panch inspect sentences.csv"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        reading.add_document_options(parser)
        reading.add_systems_option(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        read = partial(read_contents, as_systems=options["as_systems"])
        for record in reading.read(self, read, file, options):
            self.stdout.write(json_line(record.as_json()))
