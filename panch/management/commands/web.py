import os
from argparse import ArgumentParser
from typing import Any

from panch.management.arguments import whole_number
from panch.management.base import DatabaseCommand
from panch.web import Gunicorn


class Command(DatabaseCommand):
    help = "Run the web server alone, as gunicorn with several processes."
    example = "PANCH_URL=https://panch.example.org panch web --processes 4"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--bind",
            default=os.environ.get("PANCH_BIND") or "127.0.0.1:8000",
            metavar="HOST:PORT",
            help="or unix:PATH (default: PANCH_BIND, or else 127.0.0.1:8000)",
        )
        parser.add_argument(
            "--processes",
            type=whole_number(1, 64),
            default=os.environ.get("PANCH_WEB_PROCESSES") or 2,
            metavar="N",
            help="one for each core is enough (default: PANCH_WEB_PROCESSES, or else 2)",
        )

    def handle(self, *, bind: str, processes: int, **options: Any) -> None:
        Gunicorn(bind, processes).run()
