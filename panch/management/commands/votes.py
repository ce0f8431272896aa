from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.imports import votes
from panch.management import lookups, reading
from panch.management.base import DatabaseCommand, add_action

EXAMPLE = "panch votes import votes.csv --campaign pilot"


class Command(DatabaseCommand):
    help = "Import votes that were collected elsewhere into a campaign."
    example = EXAMPLE

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        summary = (
            "Store a file's votes in a campaign. Importing again adds nothing.\n"
            "Columns: document, text, annotator, content, truthful, grammatical.\n"
            "For rating: id, system, annotator, and each question's key, such as coherence."
        )
        action = add_action(actions, "import", summary, EXAMPLE)
        action.add_argument("file", type=Path, metavar="FILE")
        action.add_argument("--campaign", required=True, metavar="SLUG")
        reading.add_import_options(action)
        reading.add_file_options(action)

    def handle(self, *, file: Path, campaign: str, **options: Any) -> None:
        reading.store(self, votes.into_campaign(lookups.campaign(campaign)), file, options)
