"""The results of one span question, from a campaign or from a release."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.models import Campaign, Task
from annotation.questions import votes
from annotation.questions.types import Spans
from annotation.reports.interval_plots import IntervalPlot
from annotation.reports.tables import Cell, Coefficient, ReportTable, Share
from annotation.stats import spans
from annotation.stats.intervals import Estimate
from annotation.stats.spans import Mark, Marked

ANY = "Any label"
INTERVALS = "Brackets hold 95% intervals, bootstrapped over sources with the annotators held fixed."


@dataclass(frozen=True)
class SpanResults:
    question: Spans
    summaries: Sequence[Marked]
    needed: int  # answers, before "most" of them means anything
    is_simulated: bool

    @cached_property
    def finished(self) -> list[Marked]:
        return [one for one in self.summaries if len(one.marks) >= self.needed]

    @property
    def noun(self) -> str:
        return "an error" if self.question.better == "lower" else "a word"

    @cached_property
    def rates(self) -> dict[str, dict[str, Estimate]]:
        """By column and then by system."""
        return {name: spans.rates(self.finished, labels) for name, labels in self._columns.items()}

    @property
    def ranked(self) -> list[tuple[str, Estimate]]:
        return sorted(self.rates[ANY].items(), key=lambda pair: pair[1].value or 0)

    @property
    def finding(self) -> str:
        if not self.finished:
            return ""
        (first, low), (last, high) = (
            (n, Share(e).value) for n, e in (self.ranked[0], self.ranked[-1])
        )
        if low == high:
            whose = first if len(self.ranked) == 1 else "every system"
            return f"Most annotators marked {self.noun} in {low} of the summaries of {whose}."
        return (
            f"The share of summaries with {self.noun} that most annotators marked runs from "
            f"{low} for {first} to {high} for {last}."
        )

    @property
    def plot(self) -> IntervalPlot:
        title = self._title(f"Summaries with {self.noun} that most annotators marked")
        rows = [(name, Share(rate)) for name, rate in self.ranked]
        meaning = "With any label. A line is a 95% interval over sources."
        name = f"span-plot-{self.question.field}"
        return IntervalPlot(
            name, title, meaning, "System", "Share of summaries", rows, note=INTERVALS
        )

    @cached_property
    def rate_table(self) -> ReportTable | None:
        if not self.finished:
            return None
        sizes = Counter(one.system for one in self.finished)
        rows: list[list[Cell]] = [
            [system, *(Share(own[system]) for own in self.rates.values()), sizes[system]]
            for system, _ in self.ranked
        ]
        note = (
            "The share of summaries with a word that over half of their annotators marked with "
            f"the label. Answers on each summary: {self.needed}. {INTERVALS}"
        )
        title = self._title(f"{self.question.label}, by system and label")
        columns = ("System", *self.rates, "Summaries judged")
        return ReportTable(f"span-rates-{self.question.field}", title, columns, rows, note)

    @cached_property
    def agreement_table(self) -> ReportTable | None:
        found = {name: spans.agreement(self.summaries, own) for name, own in self._columns.items()}
        if not (size := found[ANY].summaries):
            return None
        given = [
            mark for one in self.summaries if not one.is_repeat for own in one.marks for mark in own
        ]
        counts = {ANY: len(given), **Counter(mark.label for mark in given)}
        rows: list[list[Cell]] = [
            [name, Coefficient(one.alpha), Coefficient(one.f1), counts.get(name, 0)]
            for name, one in found.items()
        ]
        note = f"Over the words of {size:,} summaries with two or more answers. {INTERVALS}"
        title = self._title(f"{self.question.label}, agreement between annotators")
        columns = ("Label", "Krippendorff’s α", "Pairwise F1", "Spans")
        return ReportTable(f"span-agreement-{self.question.field}", title, columns, rows, note)

    @property
    def tables(self) -> list[ReportTable]:
        return [table for table in (self.rate_table, self.agreement_table) if table]

    @property
    def _columns(self) -> dict[str, Sequence[str]]:
        labels = self.question.labels
        return {ANY: labels, **({one: [one] for one in labels} if len(labels) > 1 else {})}

    def _title(self, title: str) -> str:
        return f"{title} (simulated answers)" if self.is_simulated else title


class CampaignSpans:
    """Every summary that has a counted answer, in the order of import and then by system."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.systems = campaign, campaign.system_names()
        self.questions = [one for one in campaign.questions if isinstance(one, Spans)]
        tasks = campaign.study_tasks.select_related("document").defer("document__source")
        tasks = tasks if self.questions else tasks.none()
        self.judged: list[tuple[Task, votes.Judged]] = [
            (task, one)
            for task, judged in votes.by_task(campaign, tasks.order_by("document"))
            for one in sorted(judged, key=self.system_of)
            if one.votes
        ]

    def system_of(self, judged: votes.Judged) -> str:
        return self.systems.get(judged.candidate.pk, "")

    def results(self, question: Spans) -> SpanResults:
        """Its `summaries` are in the order of `judged`."""
        summaries, campaign = list(self._marked(question)), self.campaign
        return SpanResults(question, summaries, campaign.overlap, campaign.is_simulated)

    def _marked(self, question: Spans) -> Iterator[Marked]:
        for task, one in self.judged:
            bounds = spans.word_bounds(one.candidate.text)
            marks = [
                [
                    Mark(span["label"], *spans.in_words(bounds, span["start"], span["end"]))
                    for span in vote.answers[question.field]
                ]
                for vote in one.votes
            ]
            is_repeat = any(one.candidate.pk not in v.metadata.shown_order for v in one.votes)
            yield Marked(
                task.document.external_id, self.system_of(one), len(bounds), marks, is_repeat
            )
