from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.prolific import submissions
from panch.management import lookups
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = (
        "Find the participants who are not in Prolific's list of submissions, or exclude them. "
        "Prints id, tab, reason."
    )
    example = "panch prolific prolific_export.csv --campaign pilot --exclude"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            type=Path,
            metavar="FILE",
            help="each study's demographic data as CSV, or one participant id a line",
        )
        parser.add_argument("--campaign", required=True, metavar="SLUG")
        parser.add_argument(
            "--exclude", action="store_true", help="stop counting their answers; none is deleted"
        )

    def handle(self, *, files: list[Path], campaign: str, exclude: bool, **_: Any) -> None:
        lists = (submissions.read(str(file), file.read_bytes()) for file in files)
        comparison = submissions.compare(lookups.campaign(campaign), set().union(*lists))
        for one in comparison.unlisted:
            self.stdout.write(f"{one.member.name}\t{one.reason}")
        self.tell(f"In the list: {comparison.listed:,}. Not in it: {len(comparison.unlisted):,}.")
        if exclude:
            submissions.exclude_unseen(comparison, by=None)
        if comparison.unlisted:
            self.tell("They are excluded." if exclude else "Add --exclude to exclude them.")
