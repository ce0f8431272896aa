from argparse import ArgumentParser
from typing import Any

from panch.management import arguments
from panch.management.base import DatabaseCommand
from panch.server import Server


class Command(DatabaseCommand):
    help = "Run the web server, a worker and the sweeper together, on 127.0.0.1."
    example = "panch serve --port 8000"

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_port(parser)

    def handle(self, *, port: int, **options: Any) -> None:
        server = Server(port)
        self.stdout.write(f"Panch is at {server.address}. Ctrl-C stops it.")
        server.run()
