from argparse import ArgumentParser
from typing import Any

from annotation.setup import generation
from generation.endpoints import uses
from generation.ml.options import format_lengths
from generation.models import Run
from generation.overgeneration import runs, selecting
from panch.management import lookups, selectors
from panch.management.base import DatabaseCommand, add_action


class Command(DatabaseCommand):
    help = "Show the progress of generation, or cancel, retry or select in a run."
    example = "panch runs"

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action")
        for name, summary in (
            ("cancel", "Stop a run, and keep the candidates that it has made."),
            ("retry", "Queue a run's failed and cancelled sources again."),
        ):
            action = add_action(actions, name, summary, f"panch runs {name} 3")
            action.add_argument("number", type=int, metavar="RUN")
        summary = "Queue the selectors for a run's candidates, such as with another selector."
        select = add_action(
            actions, "select", summary, "panch runs select 3 --selector my-selector"
        )
        select.add_argument("number", type=int, metavar="RUN")
        selectors.add_for_runs(select)

    def handle(self, *, action: str | None, number: int = 0, **options: Any) -> None:
        if action == "cancel":
            runs.cancel(lookups.run(number))
        elif action == "retry":
            generation.retry(lookups.run(number))
        elif action == "select":
            selecting.configure(lookups.run(number), **selectors.for_runs(self, options))
            selecting.catch_up(lookups.run(number).sets.all())
        shown = Run.objects.filter(pk=number) if action else Run.objects.order_by("pk")
        for run in shown.filter(corpus__is_staging=False):
            self.stdout.write(f"Run {run.pk}, corpus {run.corpus.slug}: {_origin(run)}")
            self.stdout.write(f"  {runs.progress(run)}")
            if (picks := selecting.progress(run.sets.all())).left:
                failure = f" They failed: {picks.error}" if picks.error else ""
                self.stdout.write(f"  {picks.left:,} sets lack the selectors' picks.{failure}")
            for cause, ids in runs.without_faults(run, runs.failures(run)).items():
                self.stdout.write(f"  Failed, id {', '.join(ids)}: {cause}")
            if use := run.endpoint_use:
                self.stdout.write(f"  Requests: {use.requests:,}. Tokens: {use.tokens:,}.")
                for cause, ids in uses.faults(use).items():
                    self.stdout.write(f"  Fault, id {', '.join(ids)}: {cause}")
        if not shown:
            self.tell("No runs yet. `panch generate` starts one.")


def _origin(run: Run) -> str:
    if run.imported_from:
        return f"imported from {run.imported_from}"
    asked = f"model {run.model}, lengths {format_lengths(run.lengths)}"
    asked += " in words" if run.endpoint_use_id else f", search {run.search}"
    asked += (", fast" if run.fast else "") + (f", selector {run.selector}" if run.selector else "")
    return f"{asked}, beam {run.beam}, {run.device}" if run.device else asked
