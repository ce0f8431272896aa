from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from corpora.errors import Refusal
from corpora.formats.contents import read_contents
from generation.importing import describe, import_records
from generation.models import Candidate
from panch.management import reading
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = (
        "Store a file's sentences with any candidates, or its chats with any translations.\n"
        "Reads text lines, CSV, TSV, JSON and JSON Lines. Importing again adds no duplicates."
    )
    example = "panch import sentences.csv --corpus news\n  panch import samsum.json --corpus chats"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--corpus", required=True, metavar="SLUG", help="created if new")
        reading.add_file_options(parser)
        reading.add_aligned_options(parser)

    def handle(self, *, file: Path, corpus: str, **options: Any) -> None:
        records = reading.read_or_align(self, read_contents, file, options)
        with transaction.atomic():  # so that a refusal leaves nothing behind
            imported = import_records(corpus, records, file_name=file.name)
            stored = imported.documents
            reading.report(self, file, stored.problems, strict=options["strict"])
            if not stored.matches:
                raise Refusal(f"{file}: none of its rows could be stored")
        if stored.renumbered:
            self.tell(f"{stored.renumbered:,} rows without an id got the next free number.")
        if imported.run and imported.run.sets.filter(tasks=None, document__tasks__isnull=False):
            self.tell("Existing campaigns keep the candidates they have. A new one takes these.")
        self.tell(f"Corpus {corpus}: {describe(imported)}")
        given = Candidate.objects.filter(candidate_set__run__corpus=imported.corpus)
        given = given.exclude(admissible=None)
        if count := given.count():
            yes = given.filter(admissible=True).count()
            self.tell(f"Outside verdicts: {yes:,} of {count:,} admissible, {yes / count:.1%}.")
