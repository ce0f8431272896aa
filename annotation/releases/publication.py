"""What a task kind says about its releases."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from annotation.exports.tables import Table
from annotation.models import Campaign
from annotation.releases.folder import Folder
from annotation.releases.privacy import Redactor
from annotation.reports.tables import ReportTable

PLACES_COMPARED = 1e-6


@dataclass(frozen=True)
class Part:
    """One of a release's tables."""

    about: str
    document: str  # the column with the document's id, which settles a row's split
    withheld: tuple[str, ...] = ()  # the columns that an ids-only release lacks
    summaries: tuple[str, ...] = ()  # the columns whose texts may copy a source or a reference


@dataclass(frozen=True)
class Publication:
    title: str  # for a release that is given none
    purpose: str  # how the data set came about, for its card
    task: str  # the Hub's category
    parts: Mapping[str, Part]  # the first is what `load_dataset` gives by default
    raw: str  # the table without whose rows there is nothing to release
    # These two read the campaign.
    tables: Callable[[Campaign, Redactor], Mapping[str, Table]]
    settings: Callable[[Campaign], dict[str, Any]]
    # These two read the release alone.
    discrepancies: Callable[[Folder], Iterator[str]]  # of derived rows from raw ones
    statistics: Callable[[Folder], list[ReportTable]]
    # What its lead should know of the campaign, both before making a release and afterwards.
    notes: Callable[[Campaign], list[str]] = lambda campaign: []


def differing(table: str, stated: pd.DataFrame, recomputed: pd.DataFrame) -> Iterator[str]:
    """Both hold numbers, by candidate. One that `recomputed` lacks should have none."""
    for column in recomputed:
        said = stated[column].astype(float)
        found = recomputed[column].astype(float).reindex(stated.index)
        wrong = stated.index[~np.isclose(said, found, 0, PLACES_COMPARED, equal_nan=True)]
        if len(wrong):
            yield (
                f"{table}: {column} does not follow from the raw rows for {len(wrong):,} of "
                f"{len(stated):,} candidates, such as {wrong[0]}"
            )
