"""Keep people's names, the server's files and, if asked, the sources out of a release."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from django.db.models import Q

from annotation.models import Campaign, Member, Person
from annotation.releases.copies import Copies

EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
PROLIFIC_ID = r"\b[0-9a-f]{24}\b"
# Files and folders are often named after people. A checksum tells local models apart.
LOCAL = "local"
FILE_NAMES = re.compile(
    r"(?<= over )/.*(?=@)"  # the model under an adapter, in its revision
    r"|(?<=model:)[^|]*(?=\|rev:sha256-)"  # the folder in a metric's signature
    r"|(?<![\w:/.])/(?:[^\s/|]+/)+[^\s|]*"  # any other path
)
# An account that is called so gives nobody away, and guidelines need these words.
ROLES = {"admin", "annotator", "lead", "rater", "reviewer", "translator"}
SHORTEST_NAME = 3
WITHHELD = "[withheld]"


class Redactor:
    def __init__(self, campaign: Campaign, *, ids_only: bool = False) -> None:
        self.copies = Copies(campaign) if ids_only else None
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

    def guidelines(self, text: str, place: str) -> str:
        quotes = list(self.copies.quoted_in(text)) if self.copies else []
        self.withheld |= {place} if quotes else set()
        return self.prose(without(text, quotes), place)

    def is_copy(self, document: str, text: str) -> bool:
        return bool(self.copies and self.copies.is_copy(document, text))

    def setting(self, value: Any, place: str = "the settings") -> Any:
        """Every text in a JSON value, without the names of files too."""
        if isinstance(value, dict):
            return {name: self.setting(inner, place) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.setting(inner, place) for inner in value]
        return self.prose(FILE_NAMES.sub(LOCAL, value), place) if isinstance(value, str) else value

    def typed(self, text: str, place: str) -> str:
        """For what annotators type. It keeps its length, so that tokens keep their places.

        Names stay, since the people in a chat have names too.
        """
        kept, count = self._in_data.subn(lambda found: "x" * len(found[0]), text)
        self.withheld |= {place} if count else set()
        return kept


def public_model(name: str) -> str:
    """A model on the Hub keeps its name, and one in a folder does not."""
    return LOCAL if PurePath(name).is_absolute() else name


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Spans that overlap are withheld as one."""
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], WITHHELD]
        done = max(done, end)
    return "".join(parts) + text[done:]


def any_name(names: Iterable[str]) -> str:
    """A pattern for those of the names that could give someone away."""
    return _any_of(n for n in names if len(n) >= SHORTEST_NAME and n.casefold() not in ROLES)


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    # Unlike \b, this finds the name in asha_run.csv.
    return rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![^\W_])"
