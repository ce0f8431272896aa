"""A release of preferences between systems' summaries."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.deferred import pd
from annotation.exports.tables import Row, Table
from annotation.kinds.preference.report import Report
from annotation.kinds.preference.results import WINNER, Results, words_in
from annotation.kinds.questionnaire import release as questionnaire
from annotation.kinds.systems.release import DOCUMENTS, SystemsPublication, public_names
from annotation.models import Campaign
from annotation.questions.types import Preference
from annotation.releases.folder import Facts, Folder, row_set
from annotation.releases.privacy import Redactor
from annotation.releases.publication import Part
from annotation.reports.tables import ReportTable
from corpora.formats.preference_columns import OPPOSITE, SIDES, TIE
from generation.models import System

TEXTS = ("text_a", "text_b")
PAIR = ("item", "document", *SIDES, *TEXTS, "equal_texts")
NAMING_SYSTEMS = (*SIDES, "chosen_system", "rejected_system", "system")


class PreferencePublication(SystemsPublication):
    title = "Preferences between summaries"
    purpose = (
        "People said which of two systems’ summaries of a source is better. In Panch, they see no "
        "system’s name, and the sides alternate between a pair’s raters."
    )
    simulated_warning = "**The preferences are simulated.** No person judged these summaries."
    parts = {
        "verdicts": Part(
            "Each pair’s commonest answers: `a`, `b` or `tie`.", "document", ("source",), TEXTS
        ),
        "votes": Part(
            "A row for each pair and counted annotator, which `panch rank` reads. Rows with "
            "`equal_texts` are ties that nobody was shown.",
            "document",
            summaries=TEXTS,
        ),
        "dpo": Part(
            "The chosen and the rejected summary of each pair that has a `winner`.",
            "document",
            ("prompt",),
            ("chosen", "rejected"),
        ),
        "documents": DOCUMENTS,
    }

    def tables(self, campaign: Campaign, redactor: Redactor) -> Mapping[str, Table]:
        public = public_names(campaign).items()
        names = {one.name: name for one, name in public if isinstance(one, System)}

        def renamed(row: Row) -> Row:
            return {**row, **{key: names[str(row[key])] for key in NAMING_SYSTEMS if key in row}}

        tables = super().tables(campaign, redactor)
        return {name: tables[name].changed(renamed) for name in self.parts}

    def settings(self, campaign: Campaign) -> dict[str, Any]:
        settings = super().settings(campaign)
        settings["sample"]["most_pairs_for_each"] = campaign.rating_setup.max_pairs
        return settings

    def card_facts(self, facts: Facts) -> Facts:
        return {"fewest_votes_for_a_verdict": facts["overlap"]}

    def discrepancies(self, release: Folder) -> Iterator[str]:
        keys = [one.field for one in _questions(release)]
        votes = release.table("votes", *PAIR, "annotator", "winner", *keys)
        stated = release.table("verdicts", *PAIR, "votes", "votes_needed", "winner", *keys)
        given = votes[~votes["equal_texts"].astype(bool)]
        if repeats := given.duplicated(["item", "annotator"]).sum():
            yield f"votes: {repeats:,} rows are someone’s second vote on a pair"
        if strays := row_set(votes[list(PAIR)]) - row_set(stated[list(PAIR)]):
            yield f"votes: {len(strays):,} pairs are missing from the verdicts, or differ there"
        if not votes[keys].isin((*SIDES, TIE)).all(axis=None):
            yield "votes: an answer is neither a, b nor tie"
        for name, table in (("votes", votes), ("verdicts", stated)):
            if (table["winner"].fillna("") != table[keys[0]].fillna("")).any():
                yield f"{name}: winner differs from {keys[0]}"
        stated = stated.set_index("item")
        yield from _verdict_discrepancies(given, stated, keys)
        yield from _tie_discrepancies(votes, stated, keys)
        yield from _dpo_discrepancies(release, stated)

    def statistics(self, release: Folder) -> list[ReportTable]:
        questions = _questions(release)
        keys = [one.field for one in questions]
        votes = release.table("votes", *PAIR, "annotator", "shown_left", "imported", *keys)
        table = votes.rename(columns={key: WINNER + key for key in keys}).assign(
            annotator=votes["annotator"].fillna(""),
            shown_left=votes["shown_left"].fillna(""),
            words_a=votes["text_a"].map(words_in),
            words_b=votes["text_b"].map(words_in),
        )
        labels = {one.field: one.label for one in questions}
        results = Results(table, labels, is_simulated=release.facts["simulated"])
        rows = [
            ("Annotators", results.given["annotator"].nunique()),
            ("Documents with votes", results.given["document"].nunique()),
            ("Pairs with votes", results.given["item"].nunique()),
            ("Votes", len(results.given)),
            ("Votes collected outside Panch", int(results.given["imported"].sum())),
        ]
        effort = ReportTable("effort", "What was judged", ("", "Count"), rows)
        return [effort, *Report(results).tables]


def _questions(release: Folder) -> list[Preference]:
    return [one for one in questionnaire.asked(release) if isinstance(one, Preference)]


def _verdict_discrepancies(
    given: pd.DataFrame, stated: pd.DataFrame, keys: list[str]
) -> Iterator[str]:
    """Computed here without the code that exported them."""
    sizes = given["item"].value_counts().reindex(stated.index, fill_value=0)
    if over := (sizes > stated["votes_needed"]).sum():
        yield f"votes: {over:,} pairs have more than they need"
    found: dict[str, Any] = {"votes": sizes}
    for key in keys:
        counts = pd.crosstab(given["item"], given[key]).reindex(stated.index, fill_value=0)
        has_one_leader = counts.eq(counts.max(axis=1), axis=0).sum(axis=1) == 1
        leaders = counts.idxmax(axis=1).where(
            has_one_leader & (sizes >= stated["votes_needed"]), ""
        )
        found[key] = leaders.mask(stated["equal_texts"].astype(bool), TIE)
    for column, own in found.items():
        if len(wrong := stated.index[stated[column].fillna("") != own]):
            yield (
                f"verdicts: {column} does not follow from the raw rows for {len(wrong):,} of "
                f"{len(stated):,} pairs, such as {wrong[0]}"
            )


def _tie_discrepancies(votes: pd.DataFrame, stated: pd.DataFrame, keys: list[str]) -> Iterator[str]:
    is_equal = stated["equal_texts"].astype(bool)
    if (is_equal != (stated["text_a"] == stated["text_b"])).any():
        yield "verdicts: equal_texts does not follow from the texts"
    ties = votes[votes["equal_texts"].astype(bool)]
    sizes = ties["item"].value_counts().reindex(stated.index[is_equal], fill_value=0)
    due = int(stated["votes"][~is_equal].mean() + 0.5)
    if (sizes != due).any() or (ties[keys] != TIE).any(axis=None):
        yield f"votes: each pair of equal texts should be {due} ties"


def _dpo_discrepancies(release: Folder, stated: pd.DataFrame) -> Iterator[str]:
    due = {
        (item, pair[side], pair[f"text_{side}"], pair[other], pair[f"text_{other}"])
        for item, pair in stated.to_dict("index").items()
        if (other := OPPOSITE.get(side := pair["winner"]))
    }
    columns = ("item", "chosen_system", "chosen", "rejected_system", "rejected")
    if wrong := row_set(release.table("dpo", *columns)) ^ due:
        yield f"dpo: {len({row[0] for row in wrong}):,} pairs do not follow from the verdicts"
    if not release.facts["ids_only"]:
        sources = row_set(release.table("verdicts", "item", "source"))
        if strays := row_set(release.table("dpo", "item", "prompt")) - sources:
            yield f"dpo: {len(strays):,} prompts are not their pairs’ sources"


PUBLICATION = PreferencePublication()
