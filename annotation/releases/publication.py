"""What a task kind's releases hold. The kind's `release.py` defines one as `PUBLICATION`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from annotation import kinds
from annotation.accounts.redaction import WITHHELD
from annotation.exports.tables import Table
from annotation.models import Campaign
from annotation.releases.folder import Facts, Folder
from annotation.releases.privacy import Redactor
from annotation.reports.tables import ReportTable
from corpora.errors import Refusal
from generation.models import EndpointUse

# Whether a corrected method changes a finding, and a sentence with the old and new figures.
Correction = tuple[bool, str]


@dataclass(frozen=True)
class Part:
    """One of a release's tables."""

    about: str
    document: str  # the column with the document's id, which decides a row's split
    withheld: tuple[str, ...] = ()  # the columns that an ids-only release leaves out
    summaries: tuple[str, ...] = ()  # the columns whose texts may copy a source or a reference


class Publication(ABC):
    parts: Mapping[str, Part]  # with `documents`; the first is `load_dataset`'s default
    raw: str  # the part with the raw answers, which has a `simulated` column
    # If it publishes the corpus's imported translations, they are not withheld as sources.
    has_imported_translations = False
    withheld_mark = WITHHELD  # what a lead can search for, to see what was redacted

    # For the data set card.
    title: str  # the default
    purpose: str
    simulated_warning: str
    task: str  # the Hugging Face Hub's category
    tags: Sequence[str] = ()
    headings: Mapping[str, str] = {}  # for the keys of `settings` that need other words
    copy_mark = "`[withheld:…] x x …`"  # what replaces a text that copies a source

    # These read the campaign.

    @abstractmethod
    def obstacle(self, campaign: Campaign) -> str:
        """Why nothing can be released yet, or an empty string."""

    def tables(self, campaign: Campaign, redactor: Redactor) -> Mapping[str, Table]:
        return kinds.of(campaign).tables(campaign)

    def settings(self, campaign: Campaign) -> dict[str, Any]:
        return {}

    def endpoint_uses(self, campaign: Campaign) -> dict[EndpointUse, str]:
        """Those behind its texts, each with the public name of its system or run."""
        return {}

    def notes(self, campaign: Campaign) -> list[str]:
        """What the lead is told both before making a release and afterwards."""
        return []

    def omissions(self, campaign: Campaign) -> Iterator[str]:
        """Notes on unfinished work that a release made now leaves out."""
        yield from ()

    # These read only the release, since `panch verify` has no database.

    @abstractmethod
    def discrepancies(self, release: Folder) -> Iterator[str]:
        """Where the derived rows do not follow from the raw ones."""

    @abstractmethod
    def statistics(self, release: Folder) -> list[ReportTable]: ...

    def as_published(
        self, release: Folder, statistics: list[ReportTable]
    ) -> tuple[list[ReportTable], list[Correction]]:
        """The statistics by the methods of the release's own format, and what changed since."""
        return statistics, []

    def is_on_card(self, table: ReportTable) -> bool:
        return True

    def card_purpose(self, release: Folder) -> str:
        return self.purpose

    def card_languages(self, release: Folder) -> list[str]:
        return []

    def card_warnings(self, facts: Facts) -> Iterator[str]:
        yield from ()

    def card_facts(self, facts: Facts) -> Facts:
        """The first lines of the card's “How it was collected”."""
        return {}


@cache
def by_kind() -> dict[str, Publication]:
    return {name: module.PUBLICATION for name, module in kinds.modules("release").items()}


def publication_of(kind: str) -> Publication:
    if kind not in by_kind():
        raise Refusal(f"Panch makes no releases of {kind} campaigns")
    return by_kind()[kind]
