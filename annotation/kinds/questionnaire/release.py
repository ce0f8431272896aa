"""What releases of admissibility votes and of ratings share."""

from collections.abc import Iterator, Sequence

import pandas as pd

from annotation.releases.folder import Folder
from annotation.releases.publication import Part, differing
from annotation.reports.tables import ReportTable

VOTES = Part(
    "A row for each candidate and counted annotator, with timings and the position shown. "
    "Where `same_as` is set, the row repeats a vote on the same text.",
    "document",
    summaries=("text",),
)


def votes_of(release: Folder, fields: Sequence[str]) -> pd.DataFrame:
    return release.table("votes", "document", "candidate", "annotator", "same_as", *fields)


def as_given(votes: pd.DataFrame) -> pd.DataFrame:
    """Each vote once, with its annotator as a number in `member`."""
    given = votes[votes["same_as"].isna()]
    return given.assign(member=pd.factorize(given["annotator"], sort=True)[0])


def discrepancies(release: Folder, votes: pd.DataFrame, fields: Sequence[str]) -> Iterator[str]:
    if repeats := votes.duplicated(["candidate", "annotator"]).sum():
        yield f"votes: {repeats:,} rows are someone’s second vote on a candidate"
    stated = release.table("verdicts", "candidate", "document", "text", "votes")
    named = release.table("votes", "candidate", "document", "text").drop_duplicates()
    if strays := len(named) - len(named.merge(stated.drop_duplicates("candidate"))):
        yield f"votes: {strays:,} candidates are missing from the verdicts, or differ there"
    counts = votes["candidate"].value_counts().reindex(stated["candidate"], fill_value=0)
    yield from differing("verdicts", stated.set_index("candidate"), counts.to_frame("votes"))
    if over := (counts > release.facts["overlap"]).sum():
        yield f"votes: {over:,} candidates have more than {release.facts['overlap']}"
    copies = votes.dropna(subset="same_as").astype({"same_as": int})
    originals = as_given(votes).drop(columns="same_as").rename(columns={"candidate": "same_as"})
    key = ["same_as", "annotator", *fields]
    if unlike := len(copies) - len(copies.merge(originals[key].drop_duplicates(), on=key)):
        yield f"votes: {unlike:,} rows differ from the vote that their same_as names"


def effort(release: Folder) -> ReportTable:
    votes = release.table("votes", "document", "candidate", "annotator", "same_as", "imported")
    given = votes[votes["same_as"].isna()]
    rows = [
        ("Annotators", given["annotator"].nunique()),
        ("Documents with votes", given["document"].nunique()),
        ("Candidates with votes", votes["candidate"].nunique()),
        ("Votes", len(given)),
        ("Votes collected outside Panch", int(given["imported"].sum())),
    ]
    return ReportTable("effort", "What was judged", ("", "Count"), rows)
