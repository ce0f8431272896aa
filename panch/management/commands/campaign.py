from argparse import ArgumentParser
from typing import Any

from annotation import campaigns, kinds, progress
from annotation.models import Campaign
from generation.models import READY, UNDER_WAY, CandidateSet
from panch.management import lookups
from panch.management.base import DatabaseCommand, add_action

EXAMPLE = "panch campaign create pilot --kind admissibility --corpus news --overlap 5"


class Command(DatabaseCommand):
    help = "Create a campaign, list campaigns, or change how many people answer a task."
    example = EXAMPLE

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = add_action(actions, "create", "Open a campaign over a corpus.", EXAMPLE)
        create.add_argument("slug", metavar="SLUG")
        create.add_argument("--kind", required=True, choices=list(kinds.KINDS))
        create.add_argument("--corpus", required=True, metavar="SLUG")
        create.add_argument(
            "--overlap",
            type=int,
            default=campaigns.DEFAULT_OVERLAP,
            metavar="N",
            help="how many different people answer each task (default: %(default)s)",
        )
        create.add_argument(
            "--lease-minutes",
            type=int,
            default=campaigns.DEFAULT_LEASE_MINUTES,
            metavar="M",
            help="how long an idle person keeps a task (default: %(default)s)",
        )
        create.add_argument(
            "--run", type=int, help="judge only this run (default: each document's newest)"
        )
        add_action(actions, "list", "Show each campaign's progress.", "panch campaign list")
        overlap = add_action(
            actions, "overlap", "Change the people per task.", "panch campaign overlap pilot 7"
        )
        overlap.add_argument("slug", metavar="SLUG")
        overlap.add_argument("overlap", type=int, metavar="N")

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "create":
            self.create(**options)
        elif action == "overlap":
            campaigns.set_overlap(lookups.campaign(options["slug"]), options["overlap"])
            self.show(lookups.campaign(options["slug"]))
        else:
            for campaign in Campaign.objects.order_by("pk"):
                self.show(campaign)

    def create(self, *, slug: str, corpus: str, run: int | None, **options: Any) -> None:
        campaign = campaigns.create(
            slug,
            corpus=lookups.corpus(corpus),
            run=None if run is None else lookups.run(run),
            **{name: options[name] for name in ("kind", "overlap", "lease_minutes")},
        )
        self.tell(f"Campaign {slug}: {campaign.task_count:,} tasks are ready.")
        usable = CandidateSet.objects.filter(READY | UNDER_WAY)
        if lacking := campaign.corpus.documents.exclude(candidate_sets__in=usable).count():
            self.tell(f"{lacking:,} documents need candidates: panch generate --corpus {corpus}")
        self.tell(f"Add people with: panch member add NAME... --campaign {slug}")

    def show(self, campaign: Campaign) -> None:
        state = progress.progress(campaign)
        label = f"{campaign.slug} (simulated votes)" if campaign.is_simulated else campaign.slug
        self.stdout.write(
            f"{label}: {state.finished_tasks:,} of {state.tasks:,} tasks finished, "
            f"{state.answers:,} of {state.seats:,} answers"
        )
        for warning in state.warnings:
            self.tell(f"  {warning}")
