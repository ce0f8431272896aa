from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from panch import home
from panch.backups.restoring import restore
from panch.management.base import PanchCommand, prepare_database


class Command(PanchCommand):
    help = (
        "Bring a backup back, into an empty site on SQLite or PostgreSQL.\n"
        "Stop the site's processes first. This is also how a study moves to PostgreSQL."
    )
    example = "DATABASE_URL=postgres://panch@localhost/panch panch restore panch-2027-01-31.zip"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="from panch backup")

    def handle(self, *, file: Path, **options: Any) -> None:
        with home.schema_lock():
            manifest = restore(file)
        prepare_database()
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.tell(f"Restored the site as of {manifest['made_at']}. Rows: {rows:,}.")
