from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from annotation import audit
from annotation.accounts import credentials, members, people
from annotation.models import Member
from panch import home
from panch.management import lookups
from panch.management.base import DatabaseCommand, add_action

EXAMPLE = "panch member add ann-1 ann-2 ann-3 --campaign pilot"
ACTIONS = {
    "add": "Add people, creating any who are new. Prints name, tab, API token.",
    "link": "Make new sign-in links. Prints name, tab, link.",
    "remove": "Take people off a campaign. Nothing is deleted.",
    "restore": "Undo a removal.",
}


class Command(DatabaseCommand):
    help = "Add people to a campaign, make their sign-in links, or remove them."
    example = EXAMPLE

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        parsers = {}
        for name, summary in ACTIONS.items():
            example = EXAMPLE.replace("add", name) + (" --votes keep" if name == "remove" else "")
            parsers[name] = add_action(actions, name, summary, example)
            parsers[name].add_argument("names", nargs="+", metavar="NAME")
            parsers[name].add_argument("--campaign", required=True, metavar="SLUG")
        parsers["add"].add_argument("--role", choices=Member.Role.values, help="default: annotator")
        parsers["link"].add_argument(
            "--revoke",
            action="store_true",
            help="first end their links, tokens, logins and password",
        )
        parsers["remove"].add_argument(
            "--votes",
            required=True,
            choices=["keep", "discard"],
            help="keep counting them under a pseudonym, or stop and refill their seats",
        )

    def handle(self, *, action: str, names: list[str], campaign: str, **options: Any) -> None:
        names = list(dict.fromkeys(names))
        if action == "add":
            self.add(names, campaign, options["role"])
            return
        for member in [lookups.member(campaign, name) for name in names]:
            if action == "link":
                if options["revoke"]:
                    credentials.require_account(member.person)
                    credentials.revoke_all(member.person)
                    audit.record("Ended the links, tokens and password of", by=None, member=member)
                self.stdout.write(f"{member.person.username}\t{_sign_in_link(member)}")
            elif action == "remove":
                members.remove(member, keep_votes=options["votes"] == "keep")
                self.tell(f"Removed {member.person.username}; their votes are {member.status}.")
            else:
                members.restore(member)
                self.tell(f"Restored {member.name}.")

    def add(self, names: list[str], slug: str, role: str | None) -> None:
        campaign = lookups.campaign(slug)
        roles_before = dict(campaign.members.values_list("pk", "role"))
        known = {people.named(name) for name in names}
        with transaction.atomic():
            added = [members.add(campaign, name, role=role) for name in names]
        for member in added:
            self.stdout.write(f"{member.name}\t{credentials.new_api_token(member.person)}")
        for member in added:
            if member.person in known and member.pk not in roles_before:
                # Anyone with an invite link can take a name before its intended owner does.
                self.tell(f"{member.name} has an account already. Check that it is whom you mean.")
            if roles_before.get(member.pk, member.role) != member.role:
                self.tell(f"{member.name} is now {member.role}. Their votes still count.")
            self.tell(f"Sign-in link for {member.name}: {_sign_in_link(member)}")


def _sign_in_link(member: Member) -> str:
    return home.public_address() + credentials.new_sign_in_path(member.person)
