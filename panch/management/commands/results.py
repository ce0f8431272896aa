from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotation.kinds.admissibility.comparison import Comparison
from annotation.kinds.admissibility.kind import KIND
from corpora.errors import Refusal
from generation.overgeneration import selecting
from panch import workers
from panch.management import lookups, report_tables, waiting
from panch.management.base import DatabaseCommand

NEEDS = {
    "selectors": "verdicts, from a campaign's votes or imported with the candidates",
    "outside": "verdicts that were imported with the candidates",
    "rouge": "sources with reference summaries, and the selectors to have run",
    "beams": "reference summaries, and two runs that differ only in --beam",
}


class Command(DatabaseCommand):
    help = (
        "Print the paper's tables: verdicts by selector, ROUGE by length, and ROUGE by beam.\n"
        "They are its Table 8, Table 6 and Figure 2."
    )
    example = (
        "panch results pilot --table selectors --format latex\n"
        "  panch results --corpus gigaword --wait"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        of = parser.add_mutually_exclusive_group(required=True)
        of.add_argument("slug", nargs="?", metavar="SLUG", help="a campaign")
        of.add_argument("--corpus", metavar="SLUG", help="each document's newest candidates")
        of.add_argument("--run", type=int, help="one run's candidates")
        parser.add_argument("--table", choices=list(NEEDS), help="default: all that have data")
        report_tables.add_format(parser)
        parser.add_argument("--wait", action="store_true", help="let the selectors finish first")

    def handle(self, *, table: str | None, format: str, wait: bool, **options: Any) -> None:
        if options["slug"]:
            comparison = Comparison.of_campaign(lookups.campaign(options["slug"], kind=KIND))
        elif options["corpus"]:
            comparison = Comparison.of_corpus(lookups.corpus(options["corpus"]))
        else:
            comparison = Comparison(lookups.run(options["run"] or 0).sets.all())
        if wait and selecting.progress(comparison.sets).left:
            selecting.catch_up(comparison.sets)
            with workers.one_if_none_is_running() as worker:
                waiting.for_selectors(worker, comparison.sets)
        if settings.RUN_SELECTORS and (left := selecting.progress(comparison.sets).left):
            self.tell(f"{left:,} sets lack the selectors' picks, which --wait gets.")
        wanted = [table] if table else list(NEEDS)
        found = [one for name in wanted if (one := comparison.report_table(name))]
        if not found:
            raise Refusal("; ".join(f"the table {name} needs {NEEDS[name]}" for name in wanted))
        report_tables.write(self, found, format)
