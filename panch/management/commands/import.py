from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.imports import documents
from corpora.slugs import checked_slug
from panch.management import reading
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = (
        "Store a file's articles, sentences or chats, with any summaries and translations.\n"
        "Reads text, CSV, TSV, xlsx, JSON, JSON Lines and Parquet. A repeat adds no duplicates."
    )
    example = "panch import sentences.csv --corpus news\n  panch import samsum.json --corpus chats"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--corpus", required=True, metavar="SLUG", help="created if new")
        reading.add_import_options(parser)
        reading.add_document_options(parser)
        reading.add_systems_option(parser)

    def handle(self, *, file: Path, corpus: str, **options: Any) -> None:
        importer = documents.into_corpus(checked_slug(corpus), as_systems=options["as_systems"])
        reading.store(self, importer, file, options)
