from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.imports.reports import printable
from annotation.releases.verifying import verify
from corpora.errors import Refusal
from panch.management.base import PanchCommand

LISTED = 30


class Command(PanchCommand):
    help = "Check a release's sums, and recompute its numbers from its raw rows."
    example = "panch verify pilot-v1.0.zip"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("release", type=Path, metavar="RELEASE", help="its folder or its zip")

    def handle(self, *, release: Path, **options: Any) -> None:
        try:
            outcome = verify(release)
        except Refusal as refusal:
            raise Refusal(f"{release}: {refusal}") from refusal
        for line in [*outcome.faults[:LISTED], *outcome.remarks]:
            self.tell(f"{release}: {line}")
        if outcome.faults:
            raise Refusal(f"{release} does not hold. Faults: {len(outcome.faults):,}")
        self.stdout.write(
            f"{release} holds: {outcome.files:,} files match their sums, and its derived columns "
            f"and {outcome.numbers:,} published numbers follow from its raw rows."
        )
        if outcome.corrections:
            self.stdout.write(
                "Panch has corrected its paired tests since this release was made. Pairs with "
                f"other figures now: {len(outcome.corrections):,}. Of those, with another finding, "
                f"and listed first: {outcome.changed_findings:,}."
            )
            self.stdout.write(printable("\n".join(outcome.corrections)))
