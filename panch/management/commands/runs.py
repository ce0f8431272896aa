from argparse import ArgumentParser
from typing import Any

from generation import runs
from generation.ml.options import format_lengths
from generation.models import Run
from panch.management import lookups
from panch.management.base import DatabaseCommand, add_action


class Command(DatabaseCommand):
    help = "Show the progress of generation, or cancel or retry a run."
    example = "panch runs"

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action")
        for name, summary in (
            ("cancel", "Stop a run, and keep the candidates that it has made."),
            ("retry", "Queue a run's failed and cancelled sources again."),
        ):
            action = add_action(actions, name, summary, f"panch runs {name} 3")
            action.add_argument("number", type=int, metavar="RUN")

    def handle(self, *, action: str | None, number: int = 0, **options: Any) -> None:
        if action == "cancel":
            runs.cancel(lookups.run(number))
        elif action == "retry":
            runs.retry(lookups.run(number))
        shown = Run.objects.filter(pk=number) if action else Run.objects.order_by("pk")
        for run in shown:
            self.stdout.write(f"Run {run.pk}, corpus {run.corpus.slug}: {_origin(run)}")
            self.stdout.write(f"  {runs.progress(run)}")
            for cause, ids in runs.failures(run).items():
                self.stdout.write(f"  Failed, id {', '.join(ids)}: {cause}")
        if not shown:
            self.tell("No runs yet. `panch generate` starts one.")


def _origin(run: Run) -> str:
    if run.imported_from:
        return f"imported from {run.imported_from}"
    asked = f"model {run.model}, lengths {format_lengths(run.lengths)}"
    return f"{asked}, beam {run.beam}, {run.device}" if run.device else asked
