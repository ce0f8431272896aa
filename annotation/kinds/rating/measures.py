"""What is known of each system on each source: people's mean ratings, and metrics' scores.

In the frames here, a source of any material is called a `chat`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from django.contrib.humanize.templatetags.humanize import apnumber

from annotation.deferred import pd
from annotation.models import Campaign
from annotation.questions import answer_store, equal_texts
from annotation.questions.types import Better, Choice, Criterion, Question, criteria_of
from annotation.stats.ballots import Ballots, Codes, Floats
from corpora.errors import Refusal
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
    better: Better = "higher"
    is_share: bool = False  # of the answers, and otherwise a mean
    criteria: tuple[Criterion, ...] = ()  # those that it is made of; a metric has none

    @property
    def sign(self) -> int:
        """Times this, a value is larger for the system that is named first."""
        return -1 if self.better == "lower" else 1

    @property
    def is_sum(self) -> bool:
        return len(self.criteria) > 1

    @property
    def subject(self) -> str:
        """What a table's title calls it."""
        return f"the {apnumber(len(self.criteria))} ratings’ sum" if self.is_sum else self.label

    @property
    def widest_gap(self) -> float:
        """The most by which two summaries' ratings can differ."""
        return 1.0 if self.is_share else float(sum(np.ptp(one.scale) for one in self.criteria))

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
        keys = list(product(grid.index.tolist(), grid.columns.tolist())) if found else []
        if not found or not all(key in found for key in keys):  # or it was removed just now
            return None
        return np.array([found[key] for key in keys], dtype=np.float64).reshape(*grid.shape, -1)


class Column(NamedTuple):
    """A number that each answer gives, and that may be averaged."""

    key: str
    label: str
    criteria: tuple[Criterion, ...]
    better: Better
    is_share: bool
    option: int | None = None  # of a choice; the number is then 1 where it was chosen


@dataclass
class Ratings:
    """Counted ratings. A source goes by its imported id, so that a seed draws alike on any site."""

    questions: Sequence[Question]
    given: pd.DataFrame  # `chat`, `candidate`, `member` and a number for each criterion
    summaries: pd.DataFrame  # `candidate`, `chat`, `system`, and the candidate that was `shown`

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        given = answer_store.table(campaign, seat__isnull=False)
        rated = Candidate.objects.filter(candidate_set__tasks__in=campaign.standing_tasks)
        rows = rated.order_by("position").values_list("pk", CHAT, "output__system", "text")
        summaries = pd.DataFrame(list(rows), columns=["candidate", "chat", "system", "text"])
        shown = equal_texts.judged_as((pk, (chat, text)) for pk, chat, _, text in rows)
        summaries["shown"] = summaries["candidate"].map(shown)
        chats = given["candidate"].map(summaries.set_index("candidate")["chat"])
        return cls(campaign.questions, given.assign(chat=chats), summaries)

    @cached_property
    def raters_by_task(self) -> pd.Series[int]:
        return self.given.groupby("chat")["member"].nunique()

    @cached_property
    def criteria(self) -> tuple[Criterion, ...]:
        return criteria_of(self.questions)

    @cached_property
    def columns(self) -> list[Column]:
        """The sum comes last, and only if all criteria have one scale and one better end."""
        found = [column for one in self.criteria for column in _columns(one)]
        kinds = {(tuple(one.criteria[0].scale), one.better, one.option) for one in found}
        is_named_sum = any(SUM in (one.key, one.label.casefold()) for one in found)
        if len(found) > 1 and len(kinds) == 1 and found[0].better != "neither" and not is_named_sum:
            found.append(Column(SUM, "Sum", self.criteria, found[0].better, is_share=False))
        return found

    @cached_property
    def by_rater(self) -> pd.DataFrame:
        """A row for each chat, member and system, with a value for each of the `columns`."""
        voters = self.given[["candidate", "member"]].assign(row=range(len(self.given)))
        summaries = self.summaries[["candidate", "chat", "system", "shown"]]
        # A repeated text has the ratings of the one that was shown, unless it was rated itself.
        credited = pd.concat(
            summaries.merge(voters.rename(columns={"candidate": key}), on=key)
            for key in ("candidate", "shown")
        ).drop_duplicates(["candidate", "member"])
        values = pd.DataFrame({one.key: self._values(one) for one in self.columns})
        index = pd.MultiIndex.from_frame(credited[["chat", "member", "system"]])
        return values.iloc[credited["row"]].set_axis(index).groupby(level=[0, 1, 2]).mean()

    @cached_property
    def measures(self) -> list[Measure]:
        """One for each of the `columns`. A summary's value is the mean over its raters."""
        if self.given.empty or not self.columns:
            return []
        means = self.by_rater.groupby(level=["chat", "system"]).mean()
        return [
            Measure(key, label, means[key].unstack(), better=better, is_share=share, criteria=of)
            for key, label, of, better, share, _ in self.columns
        ]

    def ballots(self, question: Criterion) -> Ballots:
        return Ballots.of(
            items=self.given["candidate"],
            annotators=self.given["member"],
            labels=self.given[question.field],
            sources=self._source_codes,
            scale=question.scale,
            level=question.level,
        )

    @cached_property
    def _source_codes(self) -> Codes:
        return pd.factorize(self.given["chat"], sort=True)[0]

    def _values(self, column: Column) -> Floats:
        numbers = self.given[[one.field for one in column.criteria]].to_numpy(float).sum(axis=1)
        return np.asarray(numbers if column.option is None else numbers == column.option, float)


def _columns(criterion: Criterion) -> Iterator[Column]:
    key, label, own = criterion.field, criterion.label, (criterion,)
    if not isinstance(criterion, Choice):
        yield Column(key, label, own, criterion.better, criterion.is_yes_or_no)
        return
    # Options are not numbers. If they have a better end, more of the option at that end is better.
    best = {"higher": criterion.scale[-1], "lower": criterion.scale[0]}.get(criterion.better)
    for number, name in criterion.choices:
        better: Better = "higher" if number == best else "neither"
        yield Column(f"{key}:{name}", f"{label} ({name})", own, better, True, number)


def of_metrics(corpus: Corpus, *, without: Iterable[int] = ()) -> list[Measure]:
    """`without` are the ids of documents to leave out."""
    own = Score.of(corpus.pk).exclude(output__document__in=without)
    rows = own.values_list("metric", CHAT, "output__system", "value")
    scores = pd.DataFrame(list(rows), columns=["metric", "chat", "system", "value"])
    return of_scores(list(corpus.metrics.all()), scores, _stored_counts)


def of_scores(
    metrics: list[Metric], scores: pd.DataFrame, counts_of: Callable[[Metric], Counts]
) -> list[Measure]:
    """Panch's own first. Nothing says which end of an imported metric is the better one."""
    usual = list(catalog.LABELS)
    metrics = sorted(
        metrics, key=lambda one: (usual.index(one.name) if one.scoring_id else len(usual), one.pk)
    )
    by_metric = dict(list(scores.groupby("metric")))
    found = []
    for metric in metrics:
        if metric.pk not in by_metric:
            continue
        key = metric.name
        label = catalog.label(key, metric.signature) if metric.scoring_id else key
        grid = by_metric[metric.pk].pivot(index="chat", columns="system", values="value")
        better: Better = "higher" if metric.scoring_id else "neither"
        found.append(Measure(key, label, grid, metric, counts_of, better))
    return found


def numbered(metrics: Sequence[Measure], reserved: Iterable[str]) -> list[Measure]:
    """Number each metric whose name an earlier one has, or which is `reserved` for ratings."""
    taken = Counter({name.casefold() for name in reserved})
    found = []
    for one in metrics:
        names = {one.key.casefold(), one.label.casefold()}
        taken.update(names)
        count = max(taken[name] for name in names)
        renamed = replace(one, key=f"{one.key}-{count}", label=f"{one.label} ({count})")
        found.append(renamed if count > 1 else one)
    return found


def _stored_counts(metric: Metric) -> Counts:
    rows = metric.scores.filter(counts__isnull=False).values_list(CHAT, "output__system", "counts")
    return {(chat, system): counts for chat, system, counts in rows if counts}


def named(known: Sequence[Measure], key: str) -> Measure:
    for matches in (str, str.casefold):
        if found := [
            one for one in known if matches(key) in (matches(one.key), matches(one.label))
        ]:
            return found[0]
    names = ", ".join(one.key for one in known) or "none"
    raise Refusal(f"there are no scores of {key!r:.100}; known: {names}")
