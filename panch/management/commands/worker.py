from argparse import SUPPRESS, ArgumentParser
from typing import Any

from corpora.errors import Refusal
from generation.queue.jobs import QUEUES
from panch import workers
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run one Celery worker. It uses CUDA where there is one."
    example = "CUDA_VISIBLE_DEVICES=1 panch worker --queues gpu"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues", nargs="+", choices=QUEUES, default=QUEUES, help="gpu includes training"
        )
        parser.add_argument(
            "--no-training", action="store_true", help="leave trainings to another worker"
        )
        parser.add_argument("--name", help="default: the process id and host")
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *, queues: list[str], name: str | None, **options: Any) -> None:
        if options["child"]:
            workers.end_with_parent()
        asked = {*queues, workers.TRAINING} if "gpu" in queues else set(queues)
        if options["no_training"]:
            asked.discard(workers.TRAINING)
        if not asked:
            raise Refusal("--no-training leaves this worker no queue")
        workers.run(name or workers.new_name(), [queue for queue in QUEUES if queue in asked])
