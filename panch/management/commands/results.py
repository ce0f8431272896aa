from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotation.kinds.admissibility.comparison import Comparison
from annotation.kinds.admissibility.kind import KIND
from annotation.kinds.preference import pairs
from annotation.kinds.preference.report import TABLES, Report
from annotation.models import Campaign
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
        "They are its Table 8, Table 6 and Figure 2. For a preference campaign, print who won."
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
        parser.add_argument(
            "--table",
            help=f"{', '.join(NEEDS)}; for preferences {', '.join(TABLES)}, or one question's, "
            "such as ranking-overall (default: all that have data)",
        )
        report_tables.add_format(parser)
        parser.add_argument("--wait", action="store_true", help="let the selectors finish first")

    def handle(self, *, table: str | None, format: str, wait: bool, **options: Any) -> None:
        if options["slug"] and (campaign := lookups.campaign(options["slug"])).asks_about_pairs:
            self._of_preferences(campaign, table, format)
            return
        if table and table not in NEEDS:
            raise Refusal(f"there is no table {table!r}; choose from {', '.join(NEEDS)}")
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

    def _of_preferences(self, campaign: Campaign, table: str | None, format: str) -> None:
        report = Report(pairs.results(campaign))
        if not report.sections:
            raise Refusal(f"no preference counts yet in the campaign {campaign.slug}")
        if format == "markdown" and not table:
            self.stdout.write(report.markdown(), ending="")
            return
        exact = [one for one in report.tables if one.name == table]
        if not (found := exact or [t for t in report.tables if t.name.startswith(table or "")]):
            names = ", ".join(one.name for one in report.tables)
            raise Refusal(f"the campaign has no table {table!r}; it has {names}")
        report_tables.write(self, found, format)
        for finding in report.findings:
            self.tell(finding)
