from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation import kinds
from annotation.tables import MEDIA_TYPES
from corpora.errors import Refusal
from panch.management import lookups
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write a campaign's votes or verdicts as CSV or JSON Lines."
    example = "panch export pilot --table verdicts --format csv --out verdicts.csv"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--table", required=True, help="votes or verdicts")
        parser.add_argument(
            "--format", choices=list(MEDIA_TYPES), help="default: by --out's ending, or else csv"
        )
        parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")
        parser.add_argument("--pseudonyms", action="store_true", help="leave people's names out")

    def handle(self, *, slug: str, table: str, out: Path | None, **options: Any) -> None:
        campaign = lookups.campaign(slug)
        tables = kinds.of(campaign).tables
        if table not in tables:
            raise Refusal(f"{slug} has no table {table!r}; choose from {', '.join(tables)}")
        format = options["format"] or (out.suffix[1:].lower() if out else "") or "csv"
        if format not in MEDIA_TYPES:
            raise Refusal(f"Panch does not write .{format} files; end --out in .csv or .jsonl")
        lines = tables[table].lines(
            campaign, format, pseudonyms=options["pseudonyms"], is_file=out is not None
        )
        if out is None:
            for line in lines:
                self.stdout.write(line, ending="")
            return
        with out.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
