"""Keep the names, e-mail addresses and Prolific ids of a campaign's people out of a release."""

import re
from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from annotation.models import Campaign, Member, Person

EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
PROLIFIC_ID = r"\b[0-9a-f]{24}\b"
# A path on the server often holds a user's name. Its last part is kept.
FOLDERS = re.compile(r"(?<![\w:/.])/(?:[^\s/|]+/)+")
# An account that is called so gives nobody away, and guidelines need these words.
ROLES = {"admin", "annotator", "lead", "rater", "reviewer", "translator"}
SHORTEST_NAME = 3
WITHHELD = "[withheld]"


class Redactor:
    def __init__(self, campaign: Campaign) -> None:
        members = list(campaign.members.select_related("person"))
        authors = campaign.guidelines.values("author")
        people = Person.objects.filter(Q(memberships__campaign=campaign) | Q(pk__in=authors))
        known = {
            *(member.outside_id for member in members),
            *(one for row in people.values_list("username", "email") for one in row),
        }
        prolific = {one.outside_id for one in members if one.origin == Member.Origin.PROLIFIC}
        self._in_prose = re.compile(f"{EMAIL}|{PROLIFIC_ID}|{any_name(known)}", re.IGNORECASE)
        addresses = {one for one in known if "@" in one}
        self._in_data = re.compile(_any_of(prolific | addresses), re.IGNORECASE)
        self.withheld: set[str] = set()  # the places that lost something

    def prose(self, text: str, place: str) -> str:
        """For what leads write, such as guidelines, whose words enter no figure."""
        kept, count = self._in_prose.subn(WITHHELD, text)
        self.withheld |= {place} if count else set()
        return kept

    def setting(self, value: Any, place: str = "the settings") -> Any:
        """Every text in a JSON value, without the server's folders too."""
        if isinstance(value, dict):
            return {name: self.setting(inner, place) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.setting(inner, place) for inner in value]
        return self.prose(FOLDERS.sub("", value), place) if isinstance(value, str) else value

    def typed(self, text: str, place: str) -> str:
        """For what annotators type. It keeps its length, so that tokens keep their places.

        Names stay, since the people in a chat have names too.
        """
        kept, count = self._in_data.subn(lambda found: "x" * len(found[0]), text)
        self.withheld |= {place} if count else set()
        return kept


def any_name(names: Iterable[str]) -> str:
    """A pattern for those of the names that could give someone away."""
    return _any_of(n for n in names if len(n) >= SHORTEST_NAME and n.casefold() not in ROLES)


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    # Unlike \b, this finds the name in asha_run.csv.
    return rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![^\W_])"
