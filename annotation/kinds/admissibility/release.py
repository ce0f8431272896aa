"""A release of votes on candidate summaries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from annotation.deferred import pd
from annotation.kinds.admissibility import fitted_sets, reports, results
from annotation.kinds.admissibility.comparison import sets_of
from annotation.kinds.admissibility.picks import Picks
from annotation.kinds.admissibility.questions import QUESTIONS
from annotation.kinds.admissibility.verdict_table import Tallied
from annotation.kinds.questionnaire import release as questionnaire
from annotation.models import Campaign
from annotation.releases.folder import Folder, row_set
from annotation.releases.privacy import LOCAL, public_model
from annotation.releases.publication import Part
from annotation.reports.tables import ReportTable
from generation.endpoints.privacy import public_name
from generation.models import EndpointUse, Run, Selection


class AdmissibilityPublication(questionnaire.QuestionnairePublication):
    title = "Admissibility of summaries"
    purpose = (
        "Each candidate summary was judged on three yes/no questions: whether it contains the "
        "main idea (`content`), is true to the original (`truthful`), and is `grammatical`. A "
        "verdict is the majority’s, and is null on a tie or while votes are missing. A "
        "candidate is `admissible` if all three verdicts are yes. A lead’s rulings stand beside "
        "the majority’s."
    )
    simulated_warning = "**The votes are simulated.** No person judged these summaries."
    headings = {"generators": "Where the candidates are from, by their `run`"}
    parts = {
        "verdicts": Part("A row for each candidate.", "document", ("source",), ("text",)),
        "votes": questionnaire.VOTES,
        "references": Part(
            "Each source’s admissible candidates.", "id", ("source",), ("references",)
        ),
        "documents": Part(
            "The sources, with their candidates as they were generated or imported.",
            "id",
            ("source", "summary", "original_source", "original_summary", "references"),
            ("candidates",),
        ),
    }

    def endpoint_uses(self, campaign: Campaign) -> dict[EndpointUse, str]:
        runs = Run.objects.filter(pk__in=sets_of(campaign).values("run"))
        return {run.endpoint_use: str(run.pk) for run in runs if run.endpoint_use}

    def settings(self, campaign: Campaign) -> dict[str, Any]:
        sets, generators = sets_of(campaign), []
        for run in Run.objects.filter(pk__in=sets.values("run")).order_by("pk"):
            seen = len(fitted_sets.trained_on(sets.filter(run=run), "model"))
            caveat = {"sources_it_was_trained_on": seen} if seen else {}
            generators.append({"run": run.pk, **_generator(run), **caveat})
        return {"generators": generators}

    def discrepancies(self, release: Folder) -> Iterator[str]:
        yield from super().discrepancies(release)
        votes, fields = questionnaire.votes_of(release), questionnaire.criterion_keys(release)
        yes = {field: f"{field}_yes" for field in fields}
        derived = (*fields, *yes.values(), "admissible", "words", "same_as")
        verdicts = _verdicts(release, *derived, "adjudicated_admissible", "outside_admissible")
        found, stated = _tallied(release, verdicts, votes), verdicts.set_index("candidate")
        counts = votes.groupby("candidate")[fields].sum().reindex(stated.index, fill_value=0)
        firsts, is_ruled = found.candidates["judged_as"], found.rulings.notna().any(axis=1)
        recomputed = found.majority.join(counts.rename(columns=yes)).assign(
            words=found.candidates["words"],
            same_as=firsts.mask(firsts == firsts.index),
            adjudicated_admissible=found.adjudicated["admissible"][is_ruled],
        )
        yield from questionnaire.differing(stated, recomputed)

        outside = stated["outside_admissible"].astype(float)
        good = stated[found.majority["admissible"].reindex(stated.index).fillna(outside) == 1]
        listed = release.table("references", "id", "references").explode("references")
        if row_set(listed) != row_set(good[["document", "text"]]):
            yield "references: they are not the admissible candidates"

    def statistics(self, release: Folder) -> list[ReportTable]:
        marks, are_published = ("source_cut", "own_was_fitted_to_it"), release.facts["format"] > 1
        verdicts = _verdicts(release, "selected_by", "outside_admissible", *marks * are_published)
        if not are_published:
            verdicts = verdicts.assign(**dict.fromkeys(marks, False))
        tallied = _tallied(release, verdicts, questionnaire.votes_of(release))
        found = results.of_verdicts(tallied)
        if found is None:
            return []
        return [
            questionnaire.effort(release),
            reports.verdict_rates(found),
            reports.differences(found),
            reports.agreement(found),
            *(table for _, table in reports.by_length(found).values()),
            *_picks(verdicts.set_index("candidate"), tallied).verdict_tables,
        ]


def _generator(run: Run) -> dict[str, Any]:
    if not run.model:
        return {"imported": True}
    own = {"selector": run.selector and LOCAL, "selector_weights": run.selector_weights}
    if run.endpoint_use:
        model = public_name(run.endpoint_use.model)
        return {"model": model, "asked_words": run.lengths, **own}
    names = ("revision", "lengths", "beam", "fast", "search")
    settings = {name: getattr(run, name) for name in names}
    return {"model": public_model(run.model), **settings, "device": run.device, **own}


def _rulings(release: Folder) -> dict[str, str]:
    """The column of a lead's rulings on each question, with the question's key."""
    return {f"adjudicated_{field}": field for field in questionnaire.criterion_keys(release)}


def _verdicts(release: Folder, *more: str) -> pd.DataFrame:
    columns = ("candidate", "document", "text", "length", *_rulings(release), *more)
    has_asked = "verdicts" in release.tables and "asked_words" in release.columns("verdicts")
    found = release.table("verdicts", *columns, *["asked_words"] * has_asked)
    if not has_asked:  # as in older releases
        found = found.assign(asked_words=None)
    return found.assign(position=found.groupby("document").cumcount())


def _tallied(release: Folder, verdicts: pd.DataFrame, votes: pd.DataFrame) -> Tallied:
    documents = pd.Index(verdicts["document"].unique())
    given, rulings = questionnaire.as_given(votes), _rulings(release)
    return Tallied(
        QUESTIONS,  # a release records its questions' keys, and not their labels or scales
        verdicts.assign(
            task=documents.get_indexer(pd.Index(verdicts["document"])), tokens=verdicts["length"]
        ),
        given.assign(task=documents.get_indexer(pd.Index(given["document"]))),
        verdicts.set_index("candidate")[list(rulings)].rename(columns=rulings),
        release.facts["overlap"],
    )


def _picks(verdicts: pd.DataFrame, tallied: Tallied) -> Picks:
    by = verdicts["selected_by"].str.split().explode()
    picks = {str(name): by.index[by == key].tolist() for key, name in Selection.By.choices}
    candidates = verdicts.assign(admissible=verdicts["outside_admissible"].astype(float))
    made = {name: own for name, own in picks.items() if own}
    return Picks(candidates, made, tallied, str(Selection.By.OWN.label))


PUBLICATION = AdmissibilityPublication()
