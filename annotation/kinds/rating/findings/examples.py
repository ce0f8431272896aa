"""The sources on which two systems differ most, for a lead to read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from annotation.deferred import pd
from annotation.kinds.rating.comparison import Comparison
from annotation.kinds.rating.findings.standings import Standing
from annotation.kinds.rating.measures import Measure
from annotation.reports.cells import Coefficient, Share
from annotation.stats.paired import PLACES
from corpora.errors import Refusal
from generation.models import Output, System

SHOWN, MOST_SHOWN = 5, 100  # for each of the two systems
ID_SYSTEM_TEXT = ("document__external_id", "system", "text")


@dataclass(frozen=True)
class Summary:
    system: str
    text: str
    figure: Coefficient


@dataclass(frozen=True)
class Example:
    document: str
    task: int | None  # none if it was not up for rating
    source: str
    summaries: list[Summary]


@dataclass(frozen=True)
class Side:
    system: str
    ahead_on: int  # sources
    examples: list[Example]  # the widest gap first


@dataclass(frozen=True)
class Differences:
    measure: Measure
    sides: list[Side]
    ties: int

    @classmethod
    def of(
        cls,
        found: Comparison,
        *,
        test: str = "",
        first: str = "",
        second: str = "",
        count: int = SHOWN,
    ) -> Self:
        """`first` and `second` are names. By default they are the two systems that lead."""
        if not (measure := found.measure(test)):
            raise Refusal("there are no ratings or scores to compare systems by yet")
        one, other = _chosen(found, measure, first, second)
        values = measure.among([one.pk, other.pk])
        gaps = measure.sign * (values[one.pk] - values[other.pk]).round(PLACES)
        sides = []
        for system, own in ((one, gaps), (other, -gaps)):
            ahead = own[own > 0].sort_values(ascending=False, kind="stable")
            examples = _examples(found, measure, values.loc[ahead.index[:count]])
            sides.append(Side(system.name, len(ahead), examples))
        return cls(measure, sides, int((gaps == 0).sum()))


def _chosen(found: Comparison, measure: Measure, first: str, second: str) -> tuple[System, System]:
    names = list(Standing(found, measure).merits)
    for name in filter(None, (first, second)):
        if name not in names:
            known = ", ".join(names)
            raise Refusal(f"no system {name!r:.100} has values of {measure.label}; known: {known}")
    rest = iter([name for name in names if name not in (first, second)])
    first, second = first or next(rest, ""), second or next(rest, "")
    if not (first and second) or first == second:
        raise Refusal("examples take two different systems")
    one, other = (next(s for s in found.systems.values() if s.name == n) for n in (first, second))
    if measure.metric and one.writes_hinglish != other.writes_hinglish:
        raise Refusal(f"{first} and {second} write different languages, so no metric compares them")
    return one, other


def _examples(found: Comparison, measure: Measure, values: pd.DataFrame) -> list[Example]:
    systems = list(map(int, values.columns))
    documents = found.corpus.documents.filter(external_id__in=list(values.index))
    outputs = Output.objects.filter(document__in=documents, system__in=systems)
    texts = {(id, pk): text for id, pk, text in outputs.values_list(*ID_SYSTEM_TEXT)}
    sources = dict(documents.values_list("external_id", "source"))
    tasks = {}
    if found.campaign:
        rated = found.campaign.study_tasks.filter(document__in=documents)
        tasks = {task.document.external_id: task for task in rated.select_related("document")}

    def summary(id: str, pk: int, value: float) -> Summary:
        figure = Share(value, 0) if measure.is_share else Coefficient(value, measure.places)
        return Summary(found.systems[pk].name, texts.get((id, pk), ""), figure)

    return [
        Example(
            document=id,
            task=task.pk if (task := tasks.get(id)) else None,
            source=task.source if task else sources[id],
            summaries=[summary(id, pk, value) for pk, value in zip(systems, row, strict=True)],
        )
        for id, row in zip(values.index, values.to_numpy().tolist(), strict=True)
    ]
