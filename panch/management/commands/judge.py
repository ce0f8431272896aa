from argparse import ArgumentParser
from typing import Any

from annotation.judges import prompts, running, standing
from annotation.models import Campaign, Judge
from corpora.errors import Refusal
from generation.endpoints import is_endpoint, uses
from generation.progress import Progress
from panch import workers
from panch.management import endpoint_uses, lookups, waiting
from panch.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = (
        "Have a language model answer a campaign's questions, apart from people.\n"
        "Run again, it asks only for what is missing. With only SLUG, it lists the judges."
    )
    example = (
        "panch judge pilot --model endpoint:lab --wait\n"
        "  panch export pilot --table model-votes --out model-votes.csv"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        one_of = parser.add_mutually_exclusive_group().add_argument
        one_of("--model", metavar="endpoint:NAME", help="start a judge, or carry it on")
        one_of("--stop", metavar="JUDGE", help="it keeps its answers so far")
        one_of("--remove", metavar="JUDGE", help="delete a judge and its answers")
        add = parser.add_argument_group("with --model").add_argument
        add("--name", default="", help="of the judge, public in releases (default: the endpoint's)")
        add("--wait", action="store_true", help="show progress until done")
        add("--dry-run", action="store_true", help="show the prompt and the estimate only")

    def handle(self, *, slug: str, model: str | None, name: str, **options: Any) -> None:
        campaign = lookups.campaign(slug)
        if model is None and (name or options["wait"] or options["dry_run"]):
            raise Refusal("--name, --wait and --dry-run need --model endpoint:NAME")
        if model is not None and not is_endpoint(model):
            raise Refusal("a judge is a model behind an endpoint; give --model endpoint:NAME")
        if model and options["dry_run"]:
            self.plan(campaign, model, name)
        elif model:
            self.start(campaign, model, name, wait=options["wait"])
        elif options["stop"]:
            self.tell(running.stop(lookups.judge(campaign, options["stop"])))
        elif options["remove"]:
            self.tell(running.remove(lookups.judge(campaign, options["remove"])))
        else:
            self.list_judges(campaign)

    def plan(self, campaign: Campaign, model: str, name: str) -> None:
        judge = running.existing(campaign, endpoint := uses.endpoint_of(model), name)
        if cause := standing.obstacle(judge) if judge else standing.obstacle_to_all(campaign):
            raise Refusal(cause)
        self.stdout.write(judge.use.prompt if judge else prompts.template(campaign))
        self.tell(standing.estimate(campaign, endpoint, judge))

    def start(self, campaign: Campaign, model: str, name: str, *, wait: bool) -> None:
        judge, said = running.start(campaign, model, name=name)
        self.tell(said)
        if note := standing.note_on_version(judge):
            self.tell(f"{note} Give that one a --name.")
        if (estimate := standing.estimate(campaign, uses.endpoint_of(model), judge)).requests:
            self.tell(estimate)
        elif not wait:
            return
        if not wait:
            shown = f"`panch judge {campaign.slug}` shows it"
            self.tell(f"`panch serve` or `panch worker` does the work; {shown}.")
            return
        with workers.one_if_none_is_running() as worker:
            progress = waiting.until_done(worker, lambda: self.look(judge))
        endpoint_uses.tell(self, judge.use)
        if progress.error or progress.state:
            raise Refusal(f"the judge {judge.name} did not finish; the same command carries on")

    def look(self, judge: Judge) -> Progress:
        if not (fresh := Judge.objects.filter(pk=judge.pk).first()):
            raise Refusal(f"the judge {judge.name} has been removed")
        return standing.progress(fresh)

    def list_judges(self, campaign: Campaign) -> None:
        for judge in campaign.judges.order_by("pk"):
            stands = standing.progress(judge) if judge.is_current else "out of date"
            self.stdout.write(f"{judge.name} ({judge.use.model}): {stands}")
            if cause := standing.obstacle(judge):
                self.tell(f"It cannot carry on, since {cause}.")
            elif note := standing.note_on_version(judge):
                self.tell(note)
            endpoint_uses.tell(self, judge.use)
        if not campaign.judges.exists():
            self.tell("No judges yet. --model endpoint:NAME starts one.")
