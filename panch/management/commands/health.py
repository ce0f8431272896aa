import socket
from argparse import ArgumentParser
from typing import Any

from corpora.errors import Refusal
from generation.models import Heartbeat
from generation.queue import heartbeats
from panch.management.base import PanchCommand


class Command(PanchCommand):
    help = "Exit 0 if a worker, or the sweeper, is alive on this host. For health checks."
    example = "panch health worker"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("role", choices=Heartbeat.Role.values)

    def handle(self, *, role: str, **options: Any) -> None:
        here = heartbeats.known().filter(role=role, host=socket.gethostname())
        if all(beat.is_lost for beat in here):
            raise Refusal(f"no {role} on this host has been heard from lately")
