from argparse import ArgumentParser
from typing import Any

from annotation.kinds.rating.comparison import Comparison
from annotation.kinds.rating.correlation_tables import LEVELS
from annotation.kinds.rating.findings import methods
from annotation.kinds.rating.findings.finding import Finding
from annotation.kinds.rating.kind import KIND
from corpora.errors import Refusal
from generation.systems import scoring
from panch import workers
from panch.management import lookups, report_tables, waiting
from panch.management.base import DatabaseCommand

NEEDS = {
    "ratings": "a campaign with counted ratings",
    "metrics": "systems with scores",
    "tests": "two systems with ratings or scores on the same sources",
    **dict.fromkeys(LEVELS, "ratings and scores of the same summaries, by enough systems"),
    "agreement": "two people's ratings of the same source",
    "cuts": "a text that was cut at a token limit",
}


class Command(DatabaseCommand):
    help = (
        "Compare systems by ratings and metrics, with tests and correlations.\n"
        "These are GupShup's Tables 7 to 10."
    )
    example = (
        "panch compare pilot --table ratings --format latex\n"
        "  panch compare --corpus chats --test rougeL --wait"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        of = parser.add_mutually_exclusive_group(required=True)
        of.add_argument("slug", nargs="?", metavar="SLUG", help="a rating campaign")
        of.add_argument("--corpus", metavar="SLUG", help="by metrics alone")
        add = parser.add_argument
        tables = [*NEEDS, *(f"metrics-{direction}" for direction in ("e2e", "h2e", "h2h"))]
        what = parser.add_mutually_exclusive_group().add_argument
        what("--table", choices=tables, default="", help="default: all that have data")
        what("--finding", action="store_true", help="print only who won, in plain words")
        what("--methods", action="store_true", help="print only a Methods paragraph")
        add("--metrics", default="", metavar="A,B", help="show only these (default: all)")
        add("--test", default="", metavar="NAME", help="a criterion or a metric (default: sum)")
        report_tables.add_format(parser)
        add("--wait", action="store_true", help="let the scoring finish first")

    def handle(self, *, slug: str | None, table: str, wait: bool, **options: Any) -> None:
        campaign = lookups.campaign(slug, kind=KIND) if slug else None
        corpus = campaign.corpus if campaign else lookups.corpus(options["corpus"])
        if any(scoring.progress(order).is_under_way for order in corpus.scorings.all()):
            if not wait:
                self.tell("Some summaries wait to be scored, which --wait sees to.")
            else:
                with workers.one_if_none_is_running() as worker:
                    waiting.for_scores(self, worker, corpus)
        only = [name.strip() for name in options["metrics"].split(",") if name.strip()]
        found = Comparison(corpus, campaign, only=only)
        tested = found.measure(options["test"])
        if options["finding"] or options["methods"]:
            if not tested:
                raise Refusal("there are no ratings or scores to compare systems by yet")
            name = "finding" if options["finding"] else "methods"
            text = (
                Finding.of(found, tested).text if options["finding"] else methods.paragraph(found)
            )
            report_tables.write_paragraph(self, name, text, options["format"])
            return
        wanted = [one for one in found.tables(tested) if one.name.startswith(table)]
        if not wanted:
            name = table.partition("-")[0] if table.startswith("metrics") else table or "metrics"
            raise Refusal(f"the table {table or name} needs {NEEDS[name]}")
        report_tables.write(self, wanted, options["format"])
        if tested and not table:
            self.tell(Finding.of(found, tested).text)
        for warning in found.warnings:
            self.tell(f"Note: {warning}.")
        if table not in ("ratings", "agreement"):
            for one in found.metrics:
                self.tell(f"{one.label}: {one.metric and one.metric.signature}")
            if note := scoring.note_on_meteor(corpus):
                self.tell(note)
