"""Each annotator's agreement with the others, and warnings for a lead to look into."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from annotation.stats import pairs
from annotation.stats.agreement import squared_distances
from annotation.stats.ballots import (
    Ballots,
    BallotsError,
    Codes,
    Floats,
    common_annotators,
    common_sources,
    sum_by,
    sum_by_both,
)
from annotation.stats.intervals import MIN_SOURCES, Estimate, bundles, shares, t_quantile

MIN_VOTES = 30
# `same_answer`: they almost never vary their answer, though the others often disagree with it.
MOST_VARIED = 0.02
MIN_OVERRULED = 10
VARIED_PER_OVERRULED = 0.1
# `chance`: a low kappa, and clearly more disagreement than the others have among themselves.
CHANCE_KAPPA = 0.15
MIN_EXCESS = 0.05
EXCESS_Z = 3.0


@dataclass(frozen=True)
class Concern:
    code: str  # same_answer, chance or copying
    sentence: str  # for copying, with {other} where the other person's name goes
    other: Any = None

    def text(self, name_of: Callable[[Any], str] = str) -> str:
        if self.other is None:
            return self.sentence
        return self.sentence.replace("{other}", name_of(self.other), 1)


@dataclass(frozen=True)
class Profile:
    votes: int
    agreement: Estimate  # the share of the others on an item who gave the same label
    yes_rate: Estimate  # the share of votes for the top of the scale
    mean_place: float  # of their votes on the scale, whose lowest label is 0
    kappa: float | None  # that agreement beyond chance; by squared distance on ordered scales
    concerns: list[Concern] = field(default_factory=list)


def profiles(questions: Mapping[str, Ballots], *, seed: int = 0) -> dict[Any, Profile]:
    """Pooled over the questions, which share a scale. Chance agreement is computed per question."""
    every = [ballots for ballots in questions.values() if len(ballots)]
    if not every:
        return {}
    people, ids = common_annotators(every)
    if len(ids) > pairs.MAX_ANNOTATORS:
        raise BallotsError(f"profiles take up to {pairs.MAX_ANNOTATORS:,} people, not {len(ids):,}")
    sources, source_ids = common_sources(every)
    rows = bundles(len(source_ids), seed)[np.concatenate(sources)]
    shape, everyone = (int(rows.max()) + 1, len(ids)), np.concatenate(people)
    measures = [_per_vote(*both, len(ids)) for both in zip(every, people, strict=True)]
    sums = {  # each is (sources, annotators)
        name: sum_by_both(rows, everyone, np.concatenate([own[name] for own in measures]), shape)
        for name in measures[0]
    }
    totals = {name: table.sum(axis=0) for name, table in sums.items()}
    agreements = shares(sums["agreeing"], sums["compared"], seed=seed)
    yes_rates = shares(sums["yes"], sums["votes"], seed=seed)
    is_same, is_outlier = _is_same_answer(sums, totals), _disagrees_unusually(sums, totals)
    found = {}
    for index, annotator in enumerate(ids):
        own = {name: float(total[index]) for name, total in totals.items()}
        kappa = 1 - own["distance"] / own["by_chance"] if own["by_chance"] > 1e-9 else None
        concerns = []
        if is_same[index]:
            concerns.append(_same_answer(own))
        elif is_outlier[index] and kappa is not None and kappa < CHANCE_KAPPA:
            concerns.append(_chance(own, kappa))
        mean_place = own["place"] / own["votes"]
        found[annotator] = Profile(
            int(own["votes"]), agreements[index], yes_rates[index], mean_place, kappa, concerns
        )
    for copy in pairs.copies(questions):
        sentence = f"May be copying {{other}}, or be copied by them: {copy.evidence}."
        found[copy.first].concerns.append(Concern("copying", sentence, copy.second))
        found[copy.second].concerns.append(Concern("copying", sentence, copy.first))
    return found


def _per_vote(ballots: Ballots, people: Codes, size: int) -> dict[str, Any]:
    labels, panel, matching = ballots.labels, ballots.panel, ballots.matching
    compared, others = panel > 1, np.maximum(panel - 1, 1)
    differing = (panel - matching) / others
    # Disagreement among the other voters. With only one other, use the mean over all votes.
    among_rest = np.where(
        panel > 2,
        (ballots.item_total(panel - matching) - 2 * (panel - matching))
        / (others * (others - 1) + 1e-12),
        differing.sum() / max(compared.sum(), 1),
    )
    label_counts = sum_by_both(people, labels, None, (size, len(ballots.scale)))
    varied = labels != label_counts.argmax(axis=1)[people]
    distance = differing
    if ballots.is_ordered:
        distance = squared_distances(ballots, ballots.positions) / others
    return {
        "votes": np.ones(len(ballots)),
        "yes": labels == len(ballots.scale) - 1,
        "place": labels,
        "compared": compared,
        "agreeing": (matching - 1) / others,
        "excess": (differing - among_rest) * compared,
        "varied": varied,
        "overruled": ~varied & (differing > 0.5),
        "distance": distance,
        "by_chance": _distance_by_chance(ballots, people, size) * compared,
    }


def _distance_by_chance(ballots: Ballots, people: Codes, size: int) -> Floats:
    """For each vote, its distance to the others if its annotator's answers were shuffled."""
    scale = len(ballots.scale)
    weight = (ballots.panel > 1) / np.maximum(ballots.panel - 1, 1)
    met = np.empty((size, scale))  # how often each annotator's fellow voters gave each label
    for label in range(scale):
        gave = ballots.labels == label
        met[:, label] = sum_by(people, (ballots.item_total(gave) - gave) * weight, size)
    met /= np.maximum(met.sum(axis=1, keepdims=True), 1e-12)
    return np.asarray((met @ ballots.distances)[people, ballots.labels])


def _is_same_answer(sums: dict[str, Floats], totals: dict[str, Floats]) -> Any:
    allowed = np.minimum(MOST_VARIED * totals["votes"], VARIED_PER_OVERRULED * totals["overruled"])
    return (
        (totals["votes"] >= MIN_VOTES)
        & (totals["varied"] <= allowed)
        & (totals["overruled"] >= MIN_OVERRULED)
        & ((sums["overruled"] > 0).sum(axis=0) >= MIN_SOURCES)
    )


def _disagrees_unusually(sums: dict[str, Floats], totals: dict[str, Floats]) -> Any:
    """A t-test over sources: does someone disagree with the rest more than the rest do?"""
    votes, sources = np.maximum(totals["compared"], 1), (sums["compared"] > 0).sum(axis=0)
    excess = totals["excess"] / votes
    squares = ((sums["excess"] - excess * sums["compared"]) ** 2).sum(axis=0)
    error = np.sqrt(squares * sources / np.maximum(sources - 1, 1)) / votes
    needed = np.maximum(MIN_EXCESS, t_quantile(sources - 1, EXCESS_Z) * error)
    return (votes >= MIN_VOTES) & (sources >= MIN_SOURCES) & (excess >= needed)


def _same_answer(own: dict[str, float]) -> Concern:
    return Concern(
        "same_answer",
        f"Gives the same answer whatever the item: {own['votes'] - own['varied']:,.0f} times in "
        f"{own['votes']:,.0f}, including {own['overruled']:,.0f} where most others disagreed.",
    )


def _chance(own: dict[str, float], kappa: float) -> Concern:
    return Concern(
        "chance",
        f"Agrees with the others on {own['agreeing'] / own['compared']:.0%} of "
        f"{own['compared']:,.0f} answers, at or near chance (kappa {kappa:z.2f}).",
    )
