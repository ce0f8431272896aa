"""Keep people's names, the server's files and, if asked, the sources out of a release."""

import re
from pathlib import PurePath
from typing import Any

from django.db.models import Q

from annotation.accounts import redaction
from annotation.accounts.erasure.fingerprints import Fingerprints
from annotation.models import Campaign, Member, Person
from annotation.releases.copies import Copies

EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
PROLIFIC_ID = r"\b[0-9a-f]{24}\b"
ANY_ID = re.compile(f"{EMAIL}|{PROLIFIC_ID}", re.IGNORECASE)
# Files and folders are often named after people. A checksum tells local models apart.
LOCAL = "local"
FILE_NAMES = re.compile(
    r"(?<= over )/.*(?=@)"  # the model under an adapter, in its revision
    r"|(?<=model:)[^|]*(?=\|rev:sha256-)"  # the folder in a metric's signature
    r"|(?<![\w:/.])/(?:[^\s/|]+/)+[^\s|]*"  # any other path
)


class Redactor:
    def __init__(self, campaign: Campaign, copies: Copies | None) -> None:
        self.copies = copies  # only in an ids-only release
        members = list(campaign.members.select_related("person"))
        authors = campaign.guidelines.values("author")
        people = Person.objects.filter(Q(memberships__campaign=campaign) | Q(pk__in=authors))
        known = {
            *(member.outside_id for member in members),
            *(one for row in people.values_list("username", "email") for one in row),
        }
        prolific = {one.outside_id for one in members if one.origin == Member.Origin.PROLIFIC}
        self._names, self._erased = redaction.any_of(known), Fingerprints(campaign)
        self._ids = redaction.any_of(prolific | {one for one in known if "@" in one})
        self.withheld: set[str] = set()  # where something was redacted

    def prose(self, text: str, place: str) -> str:
        """Redact what leads write, such as guidelines. No statistic depends on these words."""
        names = [*redaction.found(self._names, text), *self._erased.found_in(text)]
        spans = [*redaction.identifying(text, names), *redaction.found(ANY_ID, text)]
        spans += self.copies.quoted_in(text) if self.copies else []
        self.withheld |= {place} if spans else set()
        return redaction.without(text, spans)

    def is_copy(self, document: str, text: str) -> bool:
        return bool(self.copies and self.copies.is_copy(document, text))

    def setting(self, value: Any, place: str = "the settings") -> Any:
        """Redact every string in a JSON value, and remove file paths too."""
        if isinstance(value, dict):
            return {name: self.setting(inner, place) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.setting(inner, place) for inner in value]
        return self.prose(FILE_NAMES.sub(LOCAL, value), place) if isinstance(value, str) else value

    def typed(self, text: str, place: str) -> str:
        """Mask ids in what annotators type. Names stay, since people in a chat have names too."""
        kept = redaction.masked(self._ids, text)
        self.withheld |= {place} if kept != text else set()
        return kept


def public_model(name: str) -> str:
    """A model on the Hub keeps its name, and one in a folder does not."""
    return LOCAL if PurePath(name).is_absolute() else name
