from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.utils import timezone

from annotation.setup import budgets, endpoints
from corpora.errors import Refusal
from generation.endpoints import testing, uses
from generation.endpoints.forms import MAX_TOKEN_CAP, EndpointForm
from generation.models import Endpoint
from panch.management import lookups
from panch.management.arguments import whole_number
from panch.management.base import DatabaseCommand, add_action

ACTIONS = {
    "add": ("Register a server's model.", " lab --url http://localhost:11434/v1 --model llama3.2"),
    "set": ("Change an endpoint. What is left out stays.", " lab --concurrency 16"),
    "test": ("Send an endpoint two small requests from here.", " lab"),
    "list": ("Show the endpoints, and the tokens that each campaign has spent.", ""),
    "remove": ("Remove an endpoint. What it wrote stays.", " lab"),
    "cap": ("Cap a campaign's tokens over all endpoints.", " --campaign pilot --tokens 2000000"),
}
# By field of the form.
FLAGS = {
    "url": ("--url", "BASE", "the server's address, which ends in /v1"),
    "key_env": ("--key-env", "VARIABLE", "the workers' environment variable that holds the key"),
    "concurrency": ("--concurrency", "N", "requests at once (default: 4)"),
    "timeout_seconds": ("--timeout", "SECONDS", "to wait for a reply (default: 180)"),
    "token_cap": ("--token-cap", "N", "for each campaign; '' is none"),
    "parameters": ("--parameters", "JSON", "for each request; a null takes one out"),
}


class Command(DatabaseCommand):
    help = "Register language models behind OpenAI-compatible servers, for `--model endpoint:NAME`."
    example = "\n  ".join(f"panch endpoint {name}{ACTIONS[name][1]}" for name in ("add", "test"))

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        each = {
            name: add_action(actions, name, summary, f"panch endpoint {name}{rest}")
            for name, (summary, rest) in ACTIONS.items()
        }
        for name in ("add", "set", "test", "remove"):
            each[name].add_argument("name", metavar="NAME")
        each["add"].add_argument("--model", required=True, help="as the server names it")
        for name in ("add", "set"):
            for field, (flag, metavar, about) in FLAGS.items():
                required = (name, field) == ("add", "url")
                each[name].add_argument(
                    flag,
                    dest=field,
                    metavar=metavar,
                    help=about,
                    default=SUPPRESS,
                    required=required,
                )
        each["cap"].add_argument("--campaign", required=True, metavar="SLUG")
        cap = each["cap"].add_mutually_exclusive_group(required=True)
        cap.add_argument("--tokens", type=whole_number(0, MAX_TOKEN_CAP), metavar="N")
        cap.add_argument("--none", action="store_true", help="each endpoint's cap holds again")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"do_{action}")(**options)

    def do_add(self, *, name: str, model: str, **options: Any) -> None:
        """Repeating the command is harmless."""
        known = Endpoint.objects.filter(name=name, model=model, url=options["url"].rstrip("/"))
        self.save(known.first() or Endpoint(name=name, model=model), options)
        self.tell(f"`panch endpoint test {name}` tries it.")

    def do_set(self, *, name: str, **options: Any) -> None:
        self.save(uses.endpoint_of(name), options)

    def save(self, endpoint: Endpoint, options: dict[str, Any]) -> None:
        present = {field: getattr(endpoint, field) for field in EndpointForm.base_fields}
        given = {field: options[field] for field in FLAGS if field in options}
        form = EndpointForm(present | given, instance=endpoint)
        for field, causes in form.errors.items():
            raise Refusal(f"{FLAGS[field][0] if field in FLAGS else field}: {causes[0]!s}")
        self.tell(endpoints.save(form, by=None))

    def do_test(self, *, name: str, **options: Any) -> None:
        result = testing.test(endpoint := uses.endpoint_of(name))
        Endpoint.objects.filter(pk=endpoint.pk).update(test_result=result, tested_at=timezone.now())
        if not result["passed"]:
            raise Refusal(str(result["message"]))
        self.stdout.write(str(result["message"]))

    def do_list(self, **options: Any) -> None:
        for one in Endpoint.objects.order_by("name"):
            key = f", key in {one.key_env}" if one.key_env else ""
            self.stdout.write(f"{one.name}: {one.model} at {one.url}{key}")
        for campaign, requests, tokens, cap in endpoints.spending():
            of_cap = "" if cap is None else f" of {cap:,}"
            self.stdout.write(
                f"Campaign {campaign.slug}: {requests:,} requests, {tokens:,}{of_cap} tokens"
            )
        if not Endpoint.objects.exists():
            self.tell("There are no endpoints. `panch endpoint add` registers one.")

    def do_remove(self, *, name: str, **options: Any) -> None:
        self.tell(endpoints.remove(uses.endpoint_of(name), by=None))

    def do_cap(self, *, campaign: str, tokens: int | None, **options: Any) -> None:
        self.tell(budgets.set_cap(lookups.campaign(campaign), tokens, by=None))
