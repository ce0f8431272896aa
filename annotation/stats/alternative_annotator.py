"""The alternative annotator test (Calderon, Reichart and Dror, ACL 2025).

Each person is left out in turn, and the test asks whether a model is about as close to the
remaining people as that person is. See docs/reference/model-judges.md.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from annotation.deferred import pd
from annotation.stats.ballots import Ballots, Codes, Floats
from annotation.stats.paired import PLACES
from annotation.stats.raters import LEVEL, clustered

MIN_ITEMS = 30  # for each person, as the t-test needs
ADVISED_PEOPLE = 3  # with fewer, "the remaining people" are no consensus
PASS_MARK = 0.5
# The handicap that a model is allowed for being cheaper, by who the people are.
EPSILONS = {"crowd": 0.1, "skilled": 0.15, "experts": 0.2}


@dataclass(frozen=True)
class Rival:
    """One person who was left out."""

    annotator: Any
    items: int
    own_share: float  # of those items on which they were at least as close as the model
    model_share: float
    p: float  # after Benjamini and Yekutieli's correction
    p_over_sources: float  # the same, allowing for items that share a source

    @property
    def is_matched(self) -> bool:
        return self.p <= LEVEL


@dataclass(frozen=True)
class Outcome:
    """The figures are None if nobody has enough items."""

    epsilon: float
    rivals: list[Rival]
    untested: list[int]  # how many items each of the other people has

    @property
    def matched(self) -> int:
        return sum(one.is_matched for one in self.rivals)

    @property
    def winning_rate(self) -> float | None:
        return self.matched / len(self.rivals) if self.rivals else None

    @property
    def advantage(self) -> float | None:
        return fmean(one.model_share for one in self.rivals) if self.rivals else None

    @property
    def passes(self) -> bool | None:
        return None if self.winning_rate is None else self.winning_rate >= PASS_MARK

    @property
    def passes_over_sources(self) -> bool:
        return self._holds_for_enough([one.p_over_sources <= LEVEL for one in self.rivals])

    @property
    def is_within_reach(self) -> bool:
        """Whether it would pass if these same shares rested on more items."""
        leads = [one.own_share - one.model_share for one in self.rivals]
        return self._holds_for_enough([round(lead, PLACES) < self.epsilon for lead in leads])

    def _holds_for_enough(self, holds: list[bool]) -> bool:
        return bool(holds) and fmean(holds) >= PASS_MARK


def model_labels(people: Ballots, answers: Mapping[Any, Any]) -> Codes:
    """For each vote, the code of the model's label on its item, or -1 if it gave none."""
    codes = {label: code for code, label in enumerate(people.scale)}
    by_item = [codes[answers[item]] if item in answers else -1 for item in people.item_ids]
    return np.array(by_item, dtype=np.intp)[people.items]


def duels(people: Ballots, model: Codes) -> pd.DataFrame:
    """A row for each vote on an item that the model and someone else answered too.

    `person` and `model` say whether each was at least as close to the other votes as its rival.
    To pool several questions, concatenate their frames.
    """
    if people.is_ordered:
        own, rival = people.positions[people.labels], people.positions[model]
        others, their_sum = people.panel - 1, people.item_total(own) - own
        # The model's sum of squared differences less the person's, which orders them as RMSE does.
        lead = (others * (rival**2 - own**2) - 2 * their_sum * (rival - own)).round(PLACES)
    else:
        is_same = people.labels == model
        lead = (people.matching - 1) - (people.item_total(is_same) - is_same)
    rows = {
        "annotator": people.annotator_ids[people.annotators],
        "source": people.source_ids[people.sources],
        "person": lead >= 0,
        "model": lead <= 0,
    }
    return pd.DataFrame(rows)[(model >= 0) & (people.panel > 1)]


def outcome(fought: pd.DataFrame, epsilon: float) -> Outcome:
    """`fought` comes from `duels`."""
    from scipy import stats  # here, since it would slow every start

    each = dict(list(fought.groupby("annotator")))
    untested = [len(own) for own in each.values() if len(own) < MIN_ITEMS]
    tested = {name: own for name, own in each.items() if len(own) >= MIN_ITEMS}
    if not tested:
        return Outcome(epsilon, [], untested)
    p_values = [_p_values(own, epsilon) for own in tested.values()]
    corrected = stats.false_discovery_control(p_values, axis=0, method="by").tolist()
    rivals = [
        Rival(name, len(own), float(own["person"].mean()), float(own["model"].mean()), *p)
        for (name, own), p in zip(tested.items(), corrected, strict=True)
    ]
    return Outcome(epsilon, rivals, untested)


def passing_constant(people: Ballots, model: Codes, epsilon: float) -> Any:
    """A label with which a model would pass on the same items without reading them, or None.

    It tries the commonest label, and on a scale also the one nearest to the mean.
    """
    codes = people.labels[model >= 0]
    tried = [int(np.bincount(codes).argmax()), *[round(codes.mean())] * people.is_ordered]
    for code in dict.fromkeys(tried):
        if outcome(duels(people, np.where(model >= 0, code, -1)), epsilon).passes:
            return people.scale[code]
    return None


def answers_needed(people: Ballots) -> int:
    """With fewer further votes than this, `ADVISED_PEOPLE` people cannot all be tested."""

    def shortfall(voters: Codes) -> int:
        counts = np.bincount(voters, minlength=ADVISED_PEOPLE)
        return int(np.maximum(MIN_ITEMS - np.sort(counts)[-ADVISED_PEOPLE:], 0).sum())

    # A second vote on an item makes it a shared one for two people at once.
    unshared = shortfall(people.annotators[people.panel > 1])
    return max(shortfall(people.annotators), (unshared + 1) // 2)


def _p_values(own: pd.DataFrame, epsilon: float) -> tuple[float, float]:
    """That the person leads by epsilon or more: as published, and clustered by source."""
    from scipy import stats

    leads: Floats = own["person"].to_numpy(float) - own["model"].to_numpy(float)
    sources, gap = pd.factorize(own["source"])[0], leads.mean() - epsilon
    if np.ptp(leads):
        p = float(stats.ttest_1samp(leads, epsilon, alternative="less").pvalue)
    else:  # t is infinite
        p = float(gap >= 0)
    if not sources.any():
        return p, 1
    weights = np.full(len(leads), 1 / len(leads))
    variance, freedom = clustered(weights * (leads - leads.mean()), weights, sources)
    return p, max(p, float(stats.t.cdf(gap / variance**0.5, freedom))) if variance else p
