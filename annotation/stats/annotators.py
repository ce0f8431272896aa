"""Each annotator's agreement with the others, and warnings for a lead to look into."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from annotation.stats import pairs, sparse
from annotation.stats.agreement import squared_distances
from annotation.stats.ballots import (
    Ballots,
    Codes,
    Floats,
    common_annotators,
    common_sources,
    sum_by,
)
from annotation.stats.intervals import (
    MIN_SOURCES,
    Estimate,
    bundles,
    shares,
    some_at_a_time,
    t_quantile,
)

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
    sources, source_ids = common_sources(every)
    bundle_of = bundles(len(source_ids), seed)
    cells, each = zip(
        *(
            _summed(_per_vote(ballots, own, len(ids)), bundle_of[source] * len(ids) + own)
            for ballots, own, source in zip(every, people, sources, strict=True)
        ),
        strict=True,
    )
    measures = {name: np.concatenate([own[name] for own in each]) for name in each[0]}
    found: dict[Any, Profile] = {}
    for some in some_at_a_time(*np.divmod(np.concatenate(cells), len(ids)), len(ids)):
        sums = {name: some.sums(values) for name, values in measures.items()}
        found.update(zip(ids[some.codes], _profiles(sums, seed), strict=True))
    for copy in pairs.copies(questions):
        sentence = f"May be copying {{other}}, or be copied by them: {copy.evidence}."
        found[copy.first].concerns.append(Concern("copying", sentence, copy.second))
        found[copy.second].concerns.append(Concern("copying", sentence, copy.first))
    return found


def _summed(measures: dict[str, Any], cells: Codes) -> tuple[Codes, dict[str, Floats]]:
    """The cells that have votes, and each measure's sum in them."""
    used, codes = np.unique(cells, return_inverse=True)
    return used, {name: sum_by(codes, values, len(used)) for name, values in measures.items()}


def _profiles(sums: dict[str, Floats], seed: int) -> Iterator[Profile]:
    """Each of the sums is (sources, annotators)."""
    totals = {name: table.sum(axis=0) for name, table in sums.items()}
    agreements = shares(sums["agreeing"], sums["compared"], seed=seed)
    yes_rates = shares(sums["yes"], sums["votes"], seed=seed)
    is_same, is_outlier = _is_same_answer(sums, totals), _disagrees_unusually(sums, totals)
    for index in range(len(agreements)):
        own = {name: float(total[index]) for name, total in totals.items()}
        kappa = 1 - own["distance"] / own["by_chance"] if own["by_chance"] > 1e-9 else None
        concerns = []
        if is_same[index]:
            concerns.append(_same_answer(own))
        elif is_outlier[index] and kappa is not None and kappa < CHANCE_KAPPA:
            concerns.append(_chance(own, kappa))
        mean_place = own["place"] / own["votes"]
        yield Profile(
            int(own["votes"]), agreements[index], yes_rates[index], mean_place, kappa, concerns
        )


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
    varied = labels != _commonest_labels(ballots, people, size)[people]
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


def _commonest_labels(ballots: Ballots, people: Codes, size: int) -> Codes:
    """For each annotator; of equally common labels, the lowest."""
    scale = len(ballots.scale)
    cells, counts = np.unique(people * scale + ballots.labels, return_counts=True)
    best = np.zeros(size, dtype=np.intp)
    np.maximum.at(best, cells // scale, counts * scale + (scale - 1 - cells % scale))
    return scale - 1 - best % scale


def _distance_by_chance(ballots: Ballots, people: Codes, size: int) -> Floats:
    """For each vote, its distance to the others if its annotator's answers were shuffled."""
    weight = (ballots.panel > 1) / np.maximum(ballots.panel - 1, 1)
    compared = np.maximum(sum_by(people, ballots.panel > 1, size), 1)[people]
    if not ballots.is_ordered:
        return 1 - _met_with_label(ballots, people, size, weight) / compared

    def among_fellows(values: Floats) -> Floats:
        return sum_by(people, (ballots.item_total(values) - values) * weight, size)[people]

    own = ballots.positions[ballots.labels]
    return own**2 + (among_fellows(own**2) - 2 * own * among_fellows(own)) / compared


def _met_with_label(ballots: Ballots, people: Codes, size: int, weight: Floats) -> Floats:
    """For each vote, how often its annotator's fellow voters gave its label, on any item."""
    items, labels = len(ballots.item_ids), len(ballots.scale)
    voted = sparse.matrix(people, ballots.items, weight, (size, items))
    given = sparse.matrix(ballots.items, ballots.labels, 1, (items, labels))
    own = sparse.matrix(people, ballots.labels, weight, (size, labels))
    met = np.zeros(len(ballots))
    for block in sparse.blocks(voted, given):
        votes = np.flatnonzero((block.start <= people) & (people < block.stop))
        by_others = voted[block] @ given - own[block]
        met[votes] = sparse.entries(by_others, people[votes] - block.start, ballots.labels[votes])
    return met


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
