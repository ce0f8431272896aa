from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.tables import json_line
from corpora.formats.contents import read_contents
from panch.management import reading
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = "Print a file's sentences or chats as they would be stored, in JSON Lines."
    example = "panch inspect sentences.csv"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        reading.add_file_options(parser)
        reading.add_aligned_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        for record in reading.read_or_align(self, read_contents, file, options):
            self.stdout.write(json_line(record.as_json()))
