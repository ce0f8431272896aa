from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.kinds.judging.vote_import import import_votes
from corpora.errors import Refusal
from corpora.formats.files import InputFile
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
            "For rating: id, system, annotator, coherence, consistency, fluency, relevance."
        )
        action = add_action(actions, "import", summary, EXAMPLE)
        action.add_argument("file", type=Path, metavar="FILE")
        action.add_argument("--campaign", required=True, metavar="SLUG")
        action.add_argument("--preview", action="store_true", help="report, and store nothing")
        reading.add_file_options(action)

    def handle(
        self, *, file: Path, campaign: str, preview: bool, strict: bool, **options: Any
    ) -> None:
        given = InputFile(file, options["format"], options["encoding"])
        report = import_votes(lookups.campaign(campaign), given, preview=preview, strict=strict)
        for warning in report.warnings:
            self.tell(f"{file}: {warning}")
        reading.report(self, file, report.problems, strict=strict)
        if not any(count for count, _ in report.outcomes):
            raise Refusal(f"{file}: none of its votes could be stored")
        self.tell(f"{'Nothing was stored. ' if preview else ''}{report.summary}")
