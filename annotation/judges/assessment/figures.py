"""Everything that is measured of a judge on one criterion."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

from annotation.deferred import pd
from annotation.judges.assessment.answers import TIE, Answers
from annotation.questions.types import Choice, Criterion, Preference
from annotation.stats import alternative_annotator as alt
from annotation.stats import beside_people, correlations
from annotation.stats.ballots import Ballots
from annotation.stats.beside_people import Beside, Closeness
from annotation.stats.intervals import Estimate, shares
from annotation.stats.paired import PLACES

MOST_DIFFERING = 5


class Position(NamedTuple):
    first: Estimate  # the first summary's share of the answers that chose one
    changed: Estimate  # of the pairs, those whose answer changes with the order
    flipped: Estimate  # those where it goes from one summary to the other


class Ranking(NamedTuple):
    means: pd.DataFrame  # `people` and `model` by system, with the people's best first
    correlation: Estimate
    sources: int


class Figures:
    def __init__(self, criterion: Criterion, answers: Answers, epsilon: float) -> None:
        self.criterion, self.answers, self.epsilon = criterion, answers, epsilon
        self.is_pair = isinstance(criterion, Preference)
        self.votes, self.labels = answers.votes[criterion.field], answers.labels[criterion.field]
        items = self.votes.index.get_level_values(0)
        self.people = Ballots.of(
            items=items,
            annotators=self.votes.index.get_level_values(1),
            labels=self.votes,
            sources=answers.summaries.loc[items, "source"],
            scale=criterion.scale,
            level=criterion.level,
        )
        self.model = alt.model_labels(self.people, self.labels.to_dict())

    @cached_property
    def outcome(self) -> alt.Outcome:
        return alt.outcome(alt.duels(self.people, self.model), self.epsilon)

    @cached_property
    def only_answer(self) -> int | None:
        """The judge's answer to every item, if it never gave another."""
        return int(self.labels.iloc[0]) if self.labels.nunique() == 1 < len(self.labels) else None

    @cached_property
    def closeness(self) -> Closeness:
        return beside_people.closeness(self.people, self.model, is_mirrored=self.is_pair)

    @cached_property
    def levels(self) -> dict[int | None, Beside]:
        """The mean answer under None. Options are not numbers, so each has its share instead."""
        if not isinstance(self.criterion, Choice):
            return {None: beside_people.means(self._values)}
        options = [TIE] if self.is_pair else self.criterion.scale
        return {
            one: beside_people.means(self._by_item(self.votes == one, self.labels == one))
            for one in options
        }

    @cached_property
    def length(self) -> Beside:
        """Of two summaries of one source: how much more the longer gets, or how often it wins."""
        if not self._has_values:
            return Beside()
        terms, summaries = self._values, self.answers.summaries
        if self.is_pair:
            words_of_b = summaries[summaries["is_b"]].set_index("item")["words"]
            gaps = terms["words"] - words_of_b.reindex(terms.index)
            return beside_people.means(_turned(terms, gaps < 0)[gaps != 0])
        by_task = terms.groupby("task")["words"]
        shorter, longer = (by_task.rank(method="min", ascending=way) - 1 for way in (True, False))
        signed = {side: terms[side] * (shorter - longer) for side in ("people", "model")}
        return beside_people.means(terms.assign(count=shorter, **signed))

    @cached_property
    def position(self) -> Position | None:
        if not self.answers.orders or self.labels.empty:
            return None
        plain, swapped = (own[self.criterion.field] for own in self.answers.orders)
        per_pair = {
            "first": (plain < TIE) * 1 + (swapped > TIE),
            "changed": plain != swapped,
            "flipped": abs(plain - swapped) == 2,
            "choices": (plain != TIE) * 1 + (swapped != TIE),
            "pairs": 1,
        }
        sources = self.answers.summaries.loc[plain.index, "source"]
        sums = pd.DataFrame(per_pair).groupby(sources).sum()
        hits, totals = sums[["first", "changed", "flipped"]], sums[["choices", "pairs", "pairs"]]
        return Position(*shares(hits, totals))

    @cached_property
    def ranking(self) -> Ranking | None:
        """Each system that wrote a repeated text gets that text's answers."""
        if not self._has_values:
            return None
        own = self.answers.summaries.dropna(subset="system")
        own = own.join(self._values[["people", "model", "count"]], on="item", how="inner")
        sums = _turned(own, own["is_b"]).pivot_table(
            ["people", "model", "count"], "source", "system", aggfunc="sum"
        )
        # Mean ratings compare only on the same sources. A pair holds its own comparison.
        sums = sums.fillna(0) if self.is_pair else sums.dropna()
        if sums.empty or len(sums["count"].columns) < 2:
            return None
        people, model, counts = sums["people"], sums["model"], sums["count"]
        means = pd.DataFrame({"people": people.sum(), "model": model.sum()})
        means = means.div(counts.sum(), axis=0).round(PLACES)
        return Ranking(
            means.sort_values("people", ascending=self.criterion.better == "lower", kind="stable"),
            correlations.of_means(*(one.to_numpy(float) for one in (people, model, counts))),
            len(sums),
        )

    @cached_property
    def differing(self) -> list[int]:
        """The items on which it is furthest from the people, and then those with most votes."""
        own, rival = self.people.positions[self.people.labels], self.people.positions[self.model]
        votes = pd.DataFrame(
            {
                "item": self.people.item_ids[self.people.items],
                "unlike": own != rival,
                "gap": own - rival if self.criterion.is_ordered else abs(own - rival),
            }
        )[self.model >= 0].groupby("item")
        items = votes.mean().round(PLACES).abs().assign(votes=votes.size())
        items = items[(items["unlike"] > 0.5) & (items["gap"] > 0)]
        keys = ["gap" if self.criterion.is_ordered or self.is_pair else "unlike", "votes"]
        furthest = items.sort_values(keys, ascending=False, kind="stable")
        return [int(item) for item in furthest.index[:MOST_DIFFERING]]

    @property
    def _has_values(self) -> bool:
        return self.is_pair or not isinstance(self.criterion, Choice)

    @cached_property
    def _values(self) -> pd.DataFrame:
        """A pair's value is 1 if a wins, and a half for a tie."""
        if self.is_pair:
            return self._by_item(1 - self.votes / 2, 1 - self.labels / 2)
        return self._by_item(self.votes, self.labels)

    def _by_item(self, votes: pd.Series[Any], labels: pd.Series[Any]) -> pd.DataFrame:
        """The people's mean and the judge's value, on each item that has both."""
        sides = {"people": votes.groupby(level=0).mean(), "model": labels}
        both = pd.concat(sides, axis=1, join="inner").astype(float)
        return both.assign(count=1).join(self.answers.summaries[["source", "task", "words"]])


def _turned(terms: pd.DataFrame, is_b: pd.Series[bool]) -> pd.DataFrame:
    """Pairs' values as b's, where it is b that matters."""
    sides = {side: terms[side].mask(is_b, 1 - terms[side]) for side in ("people", "model")}
    return terms.assign(**sides)
