"""A release of ratings of systems' summaries, with the metrics' scores of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from annotation.deferred import pd
from annotation.exports.tables import Options, Row, Table
from annotation.exports.votes import CUTS
from annotation.kinds.questionnaire import release as questionnaire
from annotation.kinds.questionnaire import released_spans
from annotation.kinds.rating import measures, release_format_1
from annotation.kinds.rating.cuts import Cuts
from annotation.kinds.rating.tables import Tables
from annotation.kinds.systems.release import DOCUMENTS, SystemsPublication, public_names
from annotation.models import Campaign
from annotation.releases.folder import Folder, row_set
from annotation.releases.privacy import Redactor
from annotation.releases.publication import Correction, Part
from annotation.reports.tables import ReportTable
from corpora.materials import Material
from generation.models import Metric, Score, System


class RatingPublication(SystemsPublication):
    title = "Ratings of summaries"
    purpose = (
        "Systems’ summaries were judged by the questions that are listed below. In Panch, raters "
        "see a source’s summaries shuffled, and without the systems’ names."
    )
    simulated_warning = "**The ratings are simulated.** No person rated these summaries."
    parts = {
        "verdicts": Part(
            "Each rated summary’s means and majorities.", "document", ("source",), ("text",)
        ),
        "votes": questionnaire.VOTES,
        "spans": released_spans.PART,
        "summaries": Part(
            "Every system’s summaries, rated or not. `source_cut` and `summary_cut` mark "
            "those whose source or own end was cut at a token limit.",
            "id",
            ("reference", "references"),
            ("summary",),
        ),
        "scores": Part("Each metric’s score of each summary, and its settings.", "id"),
        "documents": DOCUMENTS,
    }

    def tables(self, campaign: Campaign, redactor: Redactor) -> Mapping[str, Table]:
        names = public_names(campaign)
        systems = {one.name: name for one, name in names.items() if isinstance(one, System)}

        def renamed(row: Row) -> Row:
            return {**row, "system": systems[str(row["system"])]} if "system" in row else row

        def scores(campaign: Campaign, options: Options) -> Iterator[Row]:
            for number, metric in enumerate(campaign.corpus.metrics.order_by("pk"), start=1):
                signature = redactor.setting(metric.signature)
                rows = Score.of(campaign.corpus_id).filter(metric=metric).order_by("output")
                rows = rows.exclude(output__document__in=campaign.withdrawn)
                fields = (measures.CHAT, "output__system__name", "value", "counts", "text_cut")
                for chat, system, value, counts, cut in rows.values_list(*fields).iterator():
                    yield {
                        **{"id": chat, "system": system, "metric": names[metric], "value": value},
                        **{"signature": signature, "metric_number": number, "counts": counts},
                        "text_cut": cut,
                    }

        tables = dict(super().tables(campaign, redactor))
        columns = {**tables["scores"].columns, "metric_number": int, "counts": [int]}
        tables["scores"] = Table(columns, scores)
        return {name: tables[name].changed(renamed) for name in self.parts if name in tables}

    def settings(self, campaign: Campaign) -> dict[str, Any]:
        names = public_names(campaign)
        metrics = [
            {"number": number, "name": names[one], "computed_by_panch": bool(one.scoring_id)}
            for number, one in enumerate(campaign.corpus.metrics.order_by("pk"), start=1)
        ]
        return super().settings(campaign) | {"metrics": metrics}

    def discrepancies(self, release: Folder) -> Iterator[str]:
        yield from super().discrepancies(release)
        yield from questionnaire.verdict_discrepancies(release)
        rated = release.table("verdicts", "document", "system", "text")
        written = release.table("summaries", "id", "system", "summary")
        if strays := row_set(rated) - row_set(written):
            yield f"verdicts: {len(strays):,} rated texts are not their systems’ summaries"

    def statistics(self, release: Folder) -> list[ReportTable]:
        found = _comparison(release)
        tests = [(one.key, found.test_table(one)) for one in [*found.criteria, *found.metrics]]
        marked = [
            released_spans.results(release, one) for one in questionnaire.span_questions(release)
        ]
        tables = [
            questionnaire.effort(release),
            *(found.rating_table, found.agreement_table, found.cut_table),
            *(table for one in marked for table in one.tables),
            *(*found.metric_tables, *found.correlation_tables),
            *(replace(table, name=f"tests-{key}") for key, table in tests if table),
        ]
        return list(filter(None, tables))

    def as_published(
        self, release: Folder, statistics: list[ReportTable]
    ) -> tuple[list[ReportTable], list[Correction]]:
        if release.facts["format"] > 1:
            return statistics, []
        return release_format_1.as_published(_comparison(release), statistics)

    def is_on_card(self, table: ReportTable) -> bool:
        """Of the many tables of paired tests, only that of the ratings' sum is."""
        return table.name == f"tests-{measures.SUM}" or "tests-" not in table.name


def _comparison(release: Folder) -> Tables:
    named = release.table("summaries", "system", "direction")
    systems = [
        System(pk=pk, name=name, direction=direction)
        for pk, (name, direction) in enumerate(sorted(row_set(named)))
    ]
    ids = {system.name: system.pk for system in systems}
    return Tables(
        systems,
        _metrics(release, ids),
        _ratings(release, ids),
        is_simulated=release.facts["simulated"],
        cuts=_cuts(release, ids),
        # A release that records no material called its sources chats.
        material=Material(release.facts.get("material", Material.CHAT)),
        language=release.language,
    )


def _cuts(release: Folder, systems: Mapping[str, int]) -> Cuts:
    if release.facts["format"] == 1:
        return Cuts()
    scores = release.table("scores", "id", "system", "text_cut").dropna()
    scored = scores.astype({"text_cut": bool}).groupby(["id", "system"], as_index=False).any()
    marks = release.table("summaries", "id", "system", *CUTS).merge(scored, how="left")
    return Cuts.of_marks(marks.assign(system=marks["system"].map(systems)))


def _ratings(release: Folder, systems: Mapping[str, int]) -> measures.Ratings:
    given = questionnaire.as_given(questionnaire.votes_of(release))
    rated = release.table("verdicts", "candidate", "document", "system", "same_as")
    summaries = pd.DataFrame(
        {
            "candidate": rated["candidate"],
            "chat": rated["document"],
            "system": rated["system"].map(systems),
            "shown": rated["same_as"].fillna(rated["candidate"]).astype(int),
        }
    )
    own = given[["document", "candidate", "member", *questionnaire.criterion_keys(release)]]
    return measures.Ratings(
        questionnaire.asked(release), own.rename(columns={"document": "chat"}), summaries
    )


def _metrics(release: Folder, systems: Mapping[str, int]) -> list[measures.Measure]:
    scores = release.table("scores", "id", "system", "metric", "metric_number", "value", "counts")
    names = dict(zip(scores["metric_number"], scores["metric"], strict=True))
    # Format 1 published its METEOR under one label, synonyms or not.
    signed = release.table("scores", "metric_number", "signature").to_numpy()
    signatures = dict(map(tuple, signed)) if release.facts["format"] > 1 else {}
    scores = scores.assign(
        chat=scores["id"], system=scores["system"].map(systems), metric=scores["metric_number"]
    )
    metrics = [
        Metric(
            pk=number,
            name=names[number],
            signature=signatures.get(number, ""),
            scoring_id=number * one["computed_by_panch"] or None,
        )
        for one in release.facts["settings"]["metrics"]
        if (number := one["number"]) in names
    ]

    def counts_of(metric: Metric) -> measures.Counts:
        own = scores[scores["metric"] == metric.pk].dropna(subset="counts")
        return dict(zip(zip(own["chat"], own["system"], strict=True), own["counts"], strict=True))

    return measures.of_scores(metrics, scores, counts_of)


PUBLICATION = RatingPublication()
