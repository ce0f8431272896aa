from typing import Any

from panch import sweeper
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Keep taking jobs back from dead workers, and seats from idle annotators."
    example = "panch sweeper"

    def handle(self, **options: Any) -> None:
        sweeper.run()
