"""What is known of each system on each chat: people's mean ratings, and metrics' scores."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from typing import Any, Self

import numpy as np
import pandas as pd

from annotation.kinds.rating.questions import FIELDS
from annotation.models import Campaign
from annotation.questions import answer_store, equal_texts
from annotation.questions.types import Question
from annotation.stats.ballots import Ballots, Floats
from corpora.models import Corpus
from generation.ml.metrics import catalog
from generation.ml.metrics.pooling import POOLED
from generation.models import Candidate, Metric, Score

SUM = "sum"
CHAT = "output__document__external_id"
Counts = Mapping[tuple[Any, Any], list[int]]  # by chat and system


@dataclass(frozen=True)
class Measure:
    key: str  # how a command or an address names it
    label: str
    grid: pd.DataFrame  # chats by systems, by their ids; NaN where there is no value
    metric: Metric | None = None
    counts_of: Callable[[Metric], Counts] = lambda metric: {}

    @property
    def places(self) -> int:
        """Decimal places to show. An imported metric may run from 0 to 1, and then needs more."""
        is_small = self.metric and not self.metric.scoring_id and self.grid.abs().max().max() < 10
        return 3 if is_small else 2

    @property
    def is_pooled(self) -> bool:
        """Whether a system's score is a corpus score, and so not the mean of the grid's."""
        return bool(self.metric and self.metric.scoring_id and self.metric.name in POOLED)

    def among(self, systems: list[int]) -> pd.DataFrame:
        """Restricted to those systems that have values, and to the chats that they all share."""
        return self.grid[[pk for pk in systems if pk in self.grid]].dropna()

    def counts(self, grid: pd.DataFrame) -> Floats | None:
        """(chats, systems, counts), for a metric whose corpus score is made from summed counts."""
        found = self.counts_of(self.metric) if self.metric and self.metric.scoring_id else {}
        keys = [(chat, system) for chat in grid.index for system in grid.columns]
        if not found or not all(key in found for key in keys):  # or it was removed just now
            return None
        return np.array([found[key] for key in keys], dtype=np.float64).reshape(*grid.shape, -1)


@dataclass
class Ratings:
    """Counted ratings. A chat goes by its imported id, so that a seed draws alike on any site."""

    questions: Sequence[Question]
    given: pd.DataFrame  # `chat`, `candidate`, `member` and a column for each question
    summaries: pd.DataFrame  # `candidate`, `chat`, `system`, and the candidate that was `shown`

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        given = answer_store.table(campaign, seat__isnull=False)
        rated = Candidate.objects.filter(candidate_set__tasks__campaign=campaign)
        rows = rated.order_by("position").values_list("pk", CHAT, "output__system", "text")
        summaries = pd.DataFrame(list(rows), columns=["candidate", "chat", "system", "text"])
        shown = equal_texts.judged_as((pk, (chat, text)) for pk, chat, _, text in rows)
        summaries["shown"] = summaries["candidate"].map(shown)
        chats = given["candidate"].map(summaries.set_index("candidate")["chat"])
        return cls(campaign.questions, given.assign(chat=chats), summaries)

    @cached_property
    def raters_by_task(self) -> "pd.Series[int]":
        return self.given.groupby("chat")["member"].nunique()

    @cached_property
    def by_rater(self) -> pd.DataFrame:
        """A row for each chat, member and system, with the ratings and their sum."""
        given = self.given.drop(columns="chat")
        # A repeated text has the ratings of the one that was shown, unless it was rated itself.
        credited = pd.concat(
            self.summaries.merge(given.rename(columns={"candidate": key}), on=key)
            for key in ("candidate", "shown")
        ).drop_duplicates(["candidate", "member"])
        fields = [question.field for question in self.questions]
        credited[SUM] = credited[fields].sum(axis=1)
        return credited.groupby(["chat", "member", "system"])[[*fields, SUM]].mean()

    @cached_property
    def measures(self) -> list[Measure]:
        """A summary's value is the mean of its ratings. The last measure is their sum."""
        if self.given.empty:
            return []
        labels = {question.field: question.label for question in self.questions} | {SUM: "Sum"}
        means = self.by_rater.groupby(["chat", "system"]).mean()
        return [Measure(key, label, means[key].unstack()) for key, label in labels.items()]

    def widest_gap(self, key: str) -> float:
        """The most by which two summaries can differ on a question, or on the sum."""
        return fsum(q.scale[-1] - q.scale[0] for q in self.questions if key in (q.field, SUM))

    def ballots(self, question: Question) -> Ballots:
        return Ballots.of(
            items=self.given["candidate"],
            annotators=self.given["member"],
            labels=self.given[question.field],
            sources=self.given["chat"],
            scale=question.scale,
            level=question.level,
        )


def of_metrics(corpus: Corpus) -> list[Measure]:
    rows = Score.objects.filter(metric__corpus=corpus).values_list(
        "metric", CHAT, "output__system", "value"
    )
    scores = pd.DataFrame(list(rows), columns=["metric", "chat", "system", "value"])
    return of_scores(list(corpus.metrics.all()), scores, _stored_counts)


def of_scores(
    metrics: list[Metric], scores: pd.DataFrame, counts_of: Callable[[Metric], Counts]
) -> list[Measure]:
    """Panch's own first. Metrics of one name that were made in different ways are numbered."""
    usual = list(catalog.LABELS)
    metrics = sorted(
        metrics, key=lambda one: (usual.index(one.name) if one.scoring_id else len(usual), one.pk)
    )
    by_metric = dict(list(scores.groupby("metric")))
    taken = Counter([*FIELDS, SUM])
    found = []
    for metric in metrics:
        if metric.pk not in by_metric:
            continue
        key = metric.name
        label = catalog.label(key, metric.signature) if metric.scoring_id else key
        names = {key.casefold(), label.casefold()}
        taken.update(names)
        if (count := max(taken[name] for name in names)) > 1:
            key, label = f"{key}-{count}", f"{label} ({count})"
        grid = by_metric[metric.pk].pivot(index="chat", columns="system", values="value")
        found.append(Measure(key, label, grid, metric, counts_of))
    return found


def _stored_counts(metric: Metric) -> Counts:
    rows = metric.scores.filter(counts__isnull=False).values_list(CHAT, "output__system", "counts")
    return {(chat, system): counts for chat, system, counts in rows if counts}
