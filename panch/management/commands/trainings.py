from argparse import ArgumentParser
from typing import Any

from generation.models import Training
from generation.queue import trainings
from panch.management import lookups
from panch.management.base import DatabaseCommand, add_action


class Command(DatabaseCommand):
    help = "Show the progress of training that was left to the workers, or cancel it."
    example = "panch trainings"

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action")
        summary = "Stop it. The command that queued it resumes it."
        cancel = add_action(actions, "cancel", summary, "panch trainings cancel 2")
        cancel.add_argument("number", type=int, metavar="TRAINING")

    def handle(self, *, action: str | None, number: int = 0, **options: Any) -> None:
        if action:
            trainings.cancel(lookups.training(number))
        shown = Training.objects.filter(pk=number) if action else Training.objects.order_by("pk")
        shown = shown.filter(deleted_at=None)
        for training in shown.select_related("job"):
            self.stdout.write(f"Training {training.pk}, a {training.kind} into {training.out}")
            for line in (trainings.state(training), *training.notes, training.curve):
                self.stdout.write(f"  {line}")
        if not shown:
            self.tell("None yet. `panch train generator FILE --out DIR --queue` starts one.")
