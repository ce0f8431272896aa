"""Which texts a token limit cut, since a system's figures then rest on parts of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from django.db.models import Count, Q

from annotation.deferred import pd
from annotation.reports.tables import Cell, ReportTable
from corpora.materials import Material
from corpora.models import Corpus
from generation.models import Output, Score, System

COLUMNS = {
    "source_cut": "{noun} read in part",
    "summary_cut": "Summary cut short",
    "text_cut": "Scored in part",
}
NOTE = (
    "Numbers of summaries, rated or not. The system read only the {noun}’s beginning; it "
    "reached its limit before it ended the summary; or a metric read only part of the summary or "
    "of a reference. A dash means that this was not recorded."
)


@dataclass(frozen=True)
class Cuts:
    # By system: its number of `summaries`, and how many have each mark that was recorded.
    counts: Mapping[int, Mapping[str, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        scores = Score.objects.filter(metric__corpus=corpus, text_cut__isnull=False)
        scored = scores.values_list("output").annotate(cut=Count("pk", Q(text_cut=True)))
        rows = Output.objects.filter(system__corpus=corpus).values_list(
            "pk", "system", "source_cut", "summary_cut"
        )
        marks = pd.DataFrame(list(rows), columns=["pk", "system", "source_cut", "summary_cut"])
        return cls.of_marks(marks.assign(text_cut=marks["pk"].map(dict(scored.order_by()))))

    @classmethod
    def of_marks(cls, marks: pd.DataFrame) -> Self:
        """From a row for each summary, with its `system` and COLUMNS."""
        counts = {}
        for system, own in marks.groupby("system"):
            known = {name: own[name].dropna().astype(bool) for name in COLUMNS}
            recorded = {name: int(one.sum()) for name, one in known.items() if len(one)}
            counts[int(str(system))] = {"summaries": len(own), **recorded}
        return cls(counts)

    def sentence(self, systems: Sequence[System], material: Material) -> str:
        """The note for a table of these systems, so that it goes wherever the table is pasted."""
        parts = [
            f"{system.name}, {label.lower()} in {own[name]:,} of {own['summaries']:,}"
            for system in systems
            for name, label in _labels(material).items()
            if (own := self.counts.get(system.pk, {})).get(name)
        ]
        return f"Cut at a token limit: {'; '.join(parts)}." if parts else ""

    def table(self, systems: Sequence[System], material: Material) -> ReportTable | None:
        if not self.sentence(systems, material):
            return None
        rows: list[list[Cell]] = [
            [system.name, own["summaries"], *map(own.get, COLUMNS)]
            for system in systems
            if (own := self.counts.get(system.pk))
        ]
        columns = ("System", "Summaries", *_labels(material).values())
        note = NOTE.format(noun=material.noun)
        return ReportTable("cuts", "Cut at a token limit", columns, rows, note)


def _labels(material: Material) -> dict[str, str]:
    return {name: label.format(noun=material.noun.capitalize()) for name, label in COLUMNS.items()}
