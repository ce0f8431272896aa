from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from corpora.errors import Refusal
from corpora.formats.sources import read_sources
from generation.candidates import import_sources
from panch.management import reading
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = (
        "Store a file's sentences, and their candidates if it has any.\n"
        "Reads text lines, CSV, TSV, JSON and JSON Lines. Importing again adds no duplicates."
    )
    example = "panch import sentences.csv --corpus news"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--corpus", required=True, metavar="SLUG", help="created if new")
        reading.add_file_options(parser)

    def handle(self, *, file: Path, corpus: str, **options: Any) -> None:
        records = reading.read(self, read_sources, file, options)
        with transaction.atomic():
            imported = import_sources(corpus, records, file_name=file.name)
            stored = imported.documents
            reading.report(self, file, stored.problems, strict=options["strict"])
            if not stored.matches:
                raise Refusal(f"{file}: none of its rows could be stored")
        if imported.run and imported.run.sets.filter(tasks=None, document__tasks__isnull=False):
            self.tell("Existing campaigns keep the candidates they have. A new one takes these.")
        if stored.renumbered:
            self.tell(f"{stored.renumbered:,} rows without an id got the next free number.")
        self.tell(
            f"Corpus {corpus}: {stored.added:,} documents added, "
            f"{len(stored.matches) - stored.added:,} there already, "
            f"{imported.run.sets.count() if imported.run else 0:,} candidate sets added."
        )
