import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.stats.ballots import LEVELS
from panch.management import agreement_tables, arguments, votes_files
from panch.management.agreement_report import report
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = "Measure how far the annotators in a votes file agree, with 95% intervals."
    example = (
        "panch agreement votes.csv --level ordinal --json    # columns: item, annotator, label"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--level",
            choices=LEVELS,
            help="nominal for categories, ordinal for ratings (default: ordinal for numbers under "
            "a heading such as score or rating, both for other numbers, and else nominal)",
        )
        output = parser.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="print JSON instead of a table")
        output.add_argument(
            "--table", choices=("latex", "markdown", "csv"), help="print the table in this form"
        )
        parser.add_argument(
            "--seed",
            type=arguments.whole_number(0, 2**32 - 1),
            default=0,
            help="for the intervals (default: %(default)s)",
        )
        votes_files.add_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        votes = votes_files.read(self, file, options)
        found = report(votes, seed=options["seed"])
        if options["json"]:
            self.stdout.write(json.dumps(found.as_json(), ensure_ascii=False, indent=2))
        elif options["table"]:
            self.stdout.write(getattr(agreement_tables.report_table(found), options["table"])())
        else:
            self.stdout.write(agreement_tables.as_text(found))
        for warning in found.warnings:
            self.tell(f"{file}: {warning}")
