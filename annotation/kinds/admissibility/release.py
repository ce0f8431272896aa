"""A release of votes on candidate summaries."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from annotation.kinds.admissibility import reports, results
from annotation.kinds.admissibility.comparison import sets_of
from annotation.kinds.admissibility.exports import TABLES
from annotation.kinds.admissibility.picks import Picks
from annotation.kinds.admissibility.questions import FIELDS
from annotation.kinds.admissibility.verdict_table import OUTCOMES, Tallied
from annotation.kinds.questionnaire import release as judging
from annotation.models import Campaign
from annotation.releases.folder import Folder
from annotation.releases.privacy import LOCAL, public_model
from annotation.releases.publication import Part, Publication, differing
from annotation.reports.tables import ReportTable
from generation.models import Run, Selection

RULINGS = {f"adjudicated_{field}": field for field in FIELDS}


def _settings(campaign: Campaign) -> dict[str, Any]:
    runs = Run.objects.filter(pk__in=sets_of(campaign).values("run")).order_by("pk")
    return {"generators": [{"run": run.pk, **_generator(run)} for run in runs]}


def _generator(run: Run) -> dict[str, Any]:
    if not run.model:
        return {"imported": True}
    settings = {name: getattr(run, name) for name in ("revision", "lengths", "beam", "fast")}
    own = {"selector": run.selector and LOCAL, "selector_weights": run.selector_weights}
    return {"model": public_model(run.model), **settings, "device": run.device, **own}


def _verdicts(release: Folder, *more: str) -> pd.DataFrame:
    found = release.table("verdicts", "candidate", "document", "text", "length", *RULINGS, *more)
    return found.assign(position=found.groupby("document").cumcount())


def _tallied(release: Folder, verdicts: pd.DataFrame, votes: pd.DataFrame) -> Tallied:
    documents = pd.Index(verdicts["document"].unique())
    given = judging.as_given(votes)
    return Tallied(
        verdicts.assign(
            task=documents.get_indexer(pd.Index(verdicts["document"])), tokens=verdicts["length"]
        ),
        given.assign(task=documents.get_indexer(pd.Index(given["document"]))),
        verdicts.set_index("candidate")[list(RULINGS)].rename(columns=RULINGS),
        release.facts["overlap"],
    )


def _discrepancies(release: Folder) -> Iterator[str]:
    votes = judging.votes_of(release, FIELDS)
    yield from judging.discrepancies(release, votes, FIELDS)
    yes = {field: f"{field}_yes" for field in FIELDS}
    derived = (*OUTCOMES, *yes.values(), "words", "same_as", "adjudicated_admissible")
    verdicts = _verdicts(release, *derived, "outside_admissible")
    found, stated = _tallied(release, verdicts, votes), verdicts.set_index("candidate")
    counts = votes.groupby("candidate")[list(FIELDS)].sum().reindex(stated.index, fill_value=0)
    firsts = found.candidates["judged_as"]
    recomputed = found.majority.join(counts.rename(columns=yes)).assign(
        words=found.candidates["words"],
        same_as=firsts.mask(firsts == firsts.index),
        adjudicated_admissible=found.adjudicated["admissible"][found.rulings.notna().any(axis=1)],
    )
    yield from differing("verdicts", stated, recomputed)

    outside = stated["outside_admissible"].astype(float)
    good = stated[found.majority["admissible"].reindex(stated.index).fillna(outside) == 1]
    listed = release.table("references", "id", "references").explode("references")
    if set(map(tuple, listed.to_numpy())) != set(map(tuple, good[["document", "text"]].to_numpy())):
        yield "references: they are not the admissible candidates"


def _statistics(release: Folder) -> list[ReportTable]:
    marks, are_published = ("source_cut", "own_was_fitted_to_it"), release.facts["format"] > 1
    verdicts = _verdicts(release, "selected_by", "outside_admissible", *marks * are_published)
    if not are_published:
        verdicts = verdicts.assign(**dict.fromkeys(marks, False))
    tallied = _tallied(release, verdicts, judging.votes_of(release, FIELDS))
    found = results.of_verdicts(tallied)
    if found is None:
        return []
    lengths = {"tokens": found.by_tokens, "words": found.by_words}
    return [
        judging.effort(release),
        reports.opinions(found),
        reports.differences(found),
        reports.agreement(found),
        *(reports.by_length(own, unit)[1] for unit, own in lengths.items() if own),
        *_picks(verdicts.set_index("candidate"), tallied).verdict_tables,
    ]


def _picks(verdicts: pd.DataFrame, tallied: Tallied) -> Picks:
    by = verdicts["selected_by"].str.split().explode()
    picks = {str(name): by.index[by == key].tolist() for key, name in Selection.By.choices}
    candidates = verdicts.assign(admissible=verdicts["outside_admissible"].astype(float))
    made = {name: own for name, own in picks.items() if own}
    return Picks(candidates, made, tallied, str(Selection.By.OWN.label))


PUBLICATION = Publication(
    title="Admissibility of summaries",
    purpose="Each candidate summary was judged on three yes/no questions: whether it contains the "
    "main idea (`content`), is true to the original (`truthful`), and is `grammatical`. A verdict "
    "is the majority’s, and is null on a tie or while votes are missing. A candidate is "
    "`admissible` if all three verdicts are yes. A lead’s rulings stand beside the majority’s.",
    task="summarization",
    parts={
        "verdicts": Part("A row for each candidate.", "document", ("source",), ("text",)),
        "votes": judging.VOTES,
        "references": Part(
            "Each source’s admissible candidates.", "id", ("source",), ("references",)
        ),
        "documents": Part(
            "The sources, with their candidates as they were generated or imported.",
            "id",
            ("source", "summary", "original_source", "original_summary", "references"),
            ("candidates",),
        ),
    },
    raw="votes",
    tables=lambda campaign, redactor: TABLES,
    settings=_settings,
    discrepancies=_discrepancies,
    statistics=_statistics,
)
