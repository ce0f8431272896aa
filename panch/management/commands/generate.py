from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from annotation.setup import generation
from corpora.errors import Refusal
from generation.overgeneration import runs, selecting
from panch import workers
from panch.management import arguments, lookups, selectors, waiting
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = (
        "Queue the generation of candidates for the workers.\n"
        "Run again with the same settings, it queues only what is new, failed or cancelled."
    )
    example = "panch generate --corpus news --lengths 7-13 --wait"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True, metavar="SLUG")
        arguments.add_generator(parser)
        selectors.add_for_runs(parser)
        parser.add_argument("--again", action="store_true", help="start a new run regardless")
        parser.add_argument("--wait", action="store_true", help="show progress until it is done")

    def handle(self, *, corpus: str, wait: bool, **options: Any) -> None:
        names = ("model", "lengths", "beam", "search", "fast", "again")
        settings = {name: options[name] for name in names}
        choices = selectors.for_runs(self, options)
        with transaction.atomic():
            run, queued = runs.start(lookups.corpus(corpus), **settings)
            selecting.configure(run, **choices)
            if queued:
                fed = [one for one in run.corpus.campaigns.all() if run in generation.runs_of(one)]
                generation.log_start(fed, run, queued, by=None)
        self.tell(f"Run {run.pk}: {queued:,} sources queued.")
        if not wait:
            self.tell("`panch serve` or `panch worker` does the work; `panch runs` shows progress.")
            return
        with workers.one_if_none_is_running() as worker:
            progress = waiting.until_done(worker, lambda: runs.progress(run))
            waiting.for_selectors(worker, run.sets.all())
        for cause, ids in runs.failures(run).items():
            self.tell(f"Failed, id {', '.join(ids)}: {cause}")
        if progress.counts["cancelled"]:
            raise Refusal(f"run {run.pk} was cancelled")
        if not progress.done or runs.has_failed_jobs(run):
            raise Refusal(f"run {run.pk} did not finish; `panch runs retry {run.pk}` tries again")
