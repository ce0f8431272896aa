from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpora.formats.contents import read_contents
from corpora.formats.writing import json_line
from panch.management import reading
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = "Print a file's sentences or chats as they would be stored, in JSON Lines."
    example = "panch inspect sentences.csv"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        reading.add_document_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        for record in reading.read(self, read_contents, file, options):
            self.stdout.write(json_line(record.as_json()))
