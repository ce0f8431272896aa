from argparse import ArgumentParser
from typing import Any

from annotation.accounts import admins, invites
from panch import home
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
        if not admins.current().exists():
            link = home.public_address() + invites.new_set_up_path()
            self.stdout.write(f"It has no admin yet. To become the admin, open:\n  {link}")
        server.run()
