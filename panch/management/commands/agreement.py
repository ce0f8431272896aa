import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.stats.alternative_annotator import EPSILONS
from annotation.stats.ballots import LEVELS
from corpora.errors import Refusal
from panch.management import agreement_tables, arguments, votes_files
from panch.management.agreement_models import ModelTests
from panch.management.agreement_report import report
from panch.management.base import PanchCommand
from panch.management.votes_files import Votes

DEFAULT_EPSILON = EPSILONS["experts"]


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
        parser.add_argument(
            "--models",
            type=votes_files.comma_separated,
            metavar="A,B",
            help="annotators that are models: they are left out of the people's figures, and "
            "each gets the alternative annotator test",
        )
        parser.add_argument(
            "--epsilon",
            type=arguments.number("a number from 0 to below 1", lambda value: 0 <= value < 1),
            help="how far a model may fall behind a person and still pass: 0.2 for experts, "
            f"0.15 for skilled annotators, 0.1 for a crowd (default: {DEFAULT_EPSILON})",
        )
        votes_files.add_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        votes, models = self._read(file, options)
        found = report(votes, seed=options["seed"])
        tables = [agreement_tables.report_table(found)]
        fields, text = found.as_json(), agreement_tables.as_text(found)
        if models:
            tables.append(models.table)
            fields |= models.as_json()
            text += f"\n\n{models.as_text()}"
        warnings = fields["warnings"] = found.warnings + (models.warnings if models else [])
        if options["json"]:
            self.stdout.write(json.dumps(fields, ensure_ascii=False, indent=2))
        elif options["table"]:
            self.stdout.write("\n".join(getattr(one, options["table"])() for one in tables))
        else:
            self.stdout.write(text)
        for warning in warnings:
            self.tell(f"{file}: {warning}")

    def _read(self, file: Path, options: dict[str, Any]) -> tuple[Votes, ModelTests | None]:
        names, epsilon = options["models"], options["epsilon"]
        if not names:
            if names is not None or epsilon is not None:
                raise Refusal("name the annotators that are models, as in --models A,B")
            return votes_files.read(self, file, options), None
        people, everyone = votes_files.read_with_models(self, file, options, names)
        epsilon = DEFAULT_EPSILON if epsilon is None else epsilon
        return people, ModelTests(everyone, names, epsilon)
