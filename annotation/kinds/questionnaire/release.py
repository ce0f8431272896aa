"""What releases of admissibility votes and of ratings share."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from annotation.models import Assignment, Campaign
from annotation.releases.folder import Facts, Folder
from annotation.releases.publication import Part, Publication
from annotation.reports.tables import ReportTable

TOLERANCE = 1e-6
VOTES = Part(
    "A row for each candidate and counted annotator, with timings and the position shown. "
    "Where `same_as` is set, the row repeats a vote on the same text.",
    "document",
    summaries=("text",),
)


class QuestionnairePublication(Publication):
    raw = "votes"
    task = "summarization"

    def obstacle(self, campaign: Campaign) -> str:
        counted = campaign.seats.filter(assignment__state=Assignment.State.SUBMITTED)
        return "" if counted.exists() else "no vote counts yet, so there is nothing to release"

    def card_facts(self, facts: Facts) -> Facts:
        return {"votes_on_a_candidate": facts["overlap"]}

    def discrepancies(self, release: Folder) -> Iterator[str]:
        votes = votes_of(release)
        if repeats := votes.duplicated(["candidate", "annotator"]).sum():
            yield f"votes: {repeats:,} rows are someone’s second vote on a candidate"
        stated = release.table("verdicts", "candidate", "document", "text", "votes")
        named = release.table("votes", "candidate", "document", "text").drop_duplicates()
        if strays := len(named) - len(named.merge(stated.drop_duplicates("candidate"))):
            yield f"votes: {strays:,} candidates are missing from the verdicts, or differ there"
        counts = votes["candidate"].value_counts().reindex(stated["candidate"], fill_value=0)
        yield from differing(stated.set_index("candidate"), counts.to_frame("votes"))
        if over := (counts > release.facts["overlap"]).sum():
            yield f"votes: {over:,} candidates have more than {release.facts['overlap']}"
        copies = votes.dropna(subset="same_as").astype({"same_as": int})
        originals = as_given(votes).drop(columns="same_as").rename(columns={"candidate": "same_as"})
        key = ["same_as", "annotator", *questions_of(release)]
        if unlike := len(copies) - len(copies.merge(originals[key].drop_duplicates(), on=key)):
            yield f"votes: {unlike:,} rows differ from the vote that their same_as names"


def questions_of(release: Folder) -> list[str]:
    """The keys of the questions. In `votes`, their columns lie between these two."""
    columns = release.columns("votes")
    return columns[columns.index("annotator") + 1 : columns.index("same_as")]


def votes_of(release: Folder) -> pd.DataFrame:
    about = ("document", "candidate", "annotator", "same_as")
    return release.table("votes", *about, *questions_of(release))


def as_given(votes: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that repeat a vote on an equal text. `member` numbers the annotators."""
    given = votes[votes["same_as"].isna()]
    return given.assign(member=pd.factorize(given["annotator"], sort=True)[0])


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


def differing(stated: pd.DataFrame, recomputed: pd.DataFrame) -> Iterator[str]:
    """Compare the verdicts' numbers by candidate. One that `recomputed` lacks must be null."""
    for column in recomputed:
        said = stated[column].astype(float)
        found = recomputed[column].astype(float).reindex(stated.index)
        wrong = stated.index[~np.isclose(said, found, 0, TOLERANCE, equal_nan=True)]
        if len(wrong):
            yield (
                f"verdicts: {column} does not follow from the raw rows for {len(wrong):,} of "
                f"{len(stated):,} candidates, such as {wrong[0]}"
            )
