from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.kinds.admissibility import fitting
from annotation.kinds.admissibility.kind import KIND
from generation.ml.selectors import files
from panch.management import lookups, selectors
from panch.management.base import DatabaseCommand
from panch.replacing import replacing


class Command(DatabaseCommand):
    help = "Fit a quality selector to a campaign's verdicts, and show its cross-validated gain."
    example = (
        "panch fit pilot --out pilot.json\n"
        "  panch generate --corpus more-news --selector campaign:pilot"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--out", type=Path, metavar="FILE", help="for `panch select --model`")

    def handle(self, *, slug: str, out: Path | None, **options: Any) -> None:
        fitted = fitting.fit(lookups.campaign(slug, kind=KIND), by=None)
        if out:
            with replacing(out) as file:
                file.write(files.text_of(fitted.weights).encode())
        self.stdout.write(fitting.gains(fitted).markdown())
        self.tell(fitting.reading(fitted))
        self.tell(f"Use it: panch generate --corpus SLUG --selector {selectors.FITTED}{slug}")
