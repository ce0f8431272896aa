from argparse import ArgumentParser
from typing import Any

from annotation.accounts import credentials
from panch import demo, home
from panch.management import arguments
from panch.management.base import DatabaseCommand
from panch.server import Server


class Command(DatabaseCommand):
    help = "Run `serve` with sample campaigns, and print sign-in links."
    example = "panch demo --port 8000"

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_port(parser)
        arguments.add_model(parser)

    def handle(self, *, port: int, model: str, **options: Any) -> None:
        server = Server(port)
        people = demo.set_up(model)
        demo.prepare_chats()
        self.stdout.write(f"\nPanch is at {server.address}. Open a link to sign in:\n\n")
        for person in people:
            link = home.public_address() + credentials.new_sign_in_path(person)
            self.stdout.write(f"  {person.username:<18}{link}")
        self.stdout.write(
            "\nAnnotators judge summaries as the worker writes them, translate chats,\n"
            "and rate and compare summaries of chats and articles. The lead reviews\n"
            "and sees results, also of five finished sample campaigns.\n"
            f"Ctrl-C stops everything. Your work stays in {home.location()}.\n\n"
        )
        server.run()
