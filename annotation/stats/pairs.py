"""Detect pairs of annotators of whom one copies the other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.stats.ballots import Ballots, BallotsError, Codes, Floats, common_annotators, sum_by

MAX_ANNOTATORS = 2000
FALSE_ALARMS = 0.01  # the chance of any false alarm, over all pairs
# A pair "sides" on an item when both give an answer that the other voters reject. This is the
# highest sided / (sided + differed) of an independent pair. A single other voter may be careless.
HONEST_SIDING = {1: 0.95, 2: 0.6, 3: 0.33}  # by the number of other voters
MIN_SIDING = 0.75  # needed at any sample size, since two people may share a stricter standard
MIN_DIFFERING = 0.005  # a floor on the share of items on which a pair differs
NEAR_IDENTICAL = 0.15  # a pair's disagreement, as a share of that expected by chance
CREDIBLE_REST = 0.8  # the others' disagreement must be below this share of chance


@dataclass(frozen=True)
class Copy:
    """Two people with the same answers. Votes cannot show who copied whom."""

    first: Any
    second: Any
    questions: tuple[str, ...]  # empty if it holds for all of them together
    shared: int
    identical: int
    against_rest: int

    @property
    def evidence(self) -> str:
        on = f" on {' and '.join(self.questions)}" if self.questions else ""
        return (
            f"{self.identical:,} of {self.shared:,} answers{on} are identical, including "
            f"{self.against_rest:,} that go against the other annotators"
        )


def copies(questions: Mapping[str, Ballots]) -> list[Copy]:
    """Find pairs who share nearly all their mistakes. Careful people share only right answers.

    A mistake is an answer that the other voters reject, so an item needs a third voter.
    """
    people, ids = common_annotators(list(questions.values()))
    coded = dict(zip(questions, zip(questions.values(), people, strict=True), strict=True))

    def found_in(names: tuple[str, ...], tally: Codes) -> Iterator[tuple[tuple[int, int], Codes]]:
        for a, b in _suspects(tally, int(np.count_nonzero(tally[0])) * (len(questions) + 1)):
            if _is_unexplained([coded[name] for name in names], a, b):
                yield (a, b), tally[:3, a, b].copy()

    pooled = _empty_tally(len(ids))
    found: dict[tuple[int, int], tuple[tuple[str, ...], Codes | int]] = {}
    for name, both in coded.items():
        tally = _tally(*both, len(ids))
        pooled += tally
        for pair, counts in found_in((name,), tally):
            names, earlier = found.get(pair, ((), 0))
            found[pair] = (*names, name), earlier + counts
    found |= {pair: ((), counts) for pair, counts in found_in(tuple(questions), pooled)}
    return [
        Copy(ids[a], ids[b], names, *np.asarray(counts).tolist())
        for (a, b), (names, counts) in sorted(found.items())
    ]


def _empty_tally(size: int) -> Codes:
    if size > MAX_ANNOTATORS:
        raise BallotsError(f"pairs are compared for up to {MAX_ANNOTATORS:,} people, not {size:,}")
    return np.zeros((4, size, size), dtype=np.intp)


def _tally(ballots: Ballots, people: Codes, size: int) -> Codes:
    """For each pair, lower code first: items shared, agreed and sided on, and other voters."""
    tally = _empty_tally(size)
    shared, agreed, sided, others = tally.reshape(4, -1)
    rest = ballots.panel - 2
    is_rejected = 3 * (ballots.matching - 2) < rest  # under a third of the rest go along
    for one, other in _pairs_of_votes(ballots):
        a, b = people[one], people[other]
        cells = np.minimum(a, b) * size + np.maximum(a, b)
        same = ballots.labels[one] == ballots.labels[other]
        np.add.at(shared, cells, 1)
        np.add.at(agreed, cells[same], 1)
        np.add.at(sided, cells[same & is_rejected[one] & (rest[one] > 0)], 1)
        np.add.at(others, cells, rest[one])
    return tally


def _pairs_of_votes(ballots: Ballots) -> Iterator[tuple[Codes, Codes]]:
    """Votes lie in order of item, so an item's pairs are neighbours 1, 2, ... places apart."""
    items = np.append(ballots.items, -1)
    first, gap = np.arange(len(ballots)), 1
    while len(first := first[items[first + gap] == items[first]]):
        yield first, first + gap
        gap += 1


def _suspects(tally: Codes, tests: int) -> list[tuple[int, int]]:
    """Pairs who side together too often, by Chernoff's bound on the binomial tail."""
    first, second = np.nonzero(tally[2])
    shared, agreed, sided, others = tally[:, first, second]
    honest = np.interp(others / shared, list(HONEST_SIDING), list(HONEST_SIDING.values()))
    differed = np.maximum(shared - agreed, MIN_DIFFERING * shared)
    siding = sided / (sided + differed)
    surprise = sided * np.log(siding / honest) + differed * np.log((1 - siding) / (1 - honest))
    is_surprising = surprise > np.log(max(tests, 1) / FALSE_ALARMS)
    is_suspect = is_surprising & (siding > np.maximum(honest, MIN_SIDING))
    return list(zip(first[is_suspect].tolist(), second[is_suspect].tolist(), strict=True))


def _is_unexplained(voted: list[tuple[Ballots, Codes]], first: int, second: int) -> bool:
    """Rule out two other causes of siding: both always give one answer, or the rest guess."""
    seen, by_chance = sum(
        (_disagreements(ballots, people, first, second) for ballots, people in voted),
        start=np.zeros((2, 3)),
    )
    is_rest_credible = (seen[1:] < CREDIBLE_REST * by_chance[1:]).any()
    return bool(seen[0] < NEAR_IDENTICAL * by_chance[0] and is_rest_credible)


def _disagreements(ballots: Ballots, people: Codes, first: int, second: int) -> Floats:
    """Observed and chance disagreement: in the pair, pair against the rest, and in the rest."""
    in_pair = (people == first) | (people == second)
    is_shared = ballots.item_total(in_pair) == 2
    _, items = np.unique(ballots.items[is_shared], return_inverse=True)
    size = len(ballots.scale)
    cells = items * size + ballots.labels[is_shared]
    one, other, rest = (
        sum_by(cells, who[is_shared], (items.max(initial=0) + 1) * size).reshape(-1, size)
        for who in (people == first, people == second, ~in_pair)
    )
    # By place on the scale at any level, so that a harsh but attentive rater counts as credible.
    distances = np.subtract.outer(ballots.positions, ballots.positions) ** 2
    found = []
    for left, right in ((one, other), (one + other, rest), (rest, rest)):
        pairs = left.sum(axis=1) @ right.sum(axis=1) - (rest.sum() if left is right else 0)
        shuffled = left.sum(axis=0) @ distances @ right.sum(axis=0)
        by_chance = pairs * shuffled / max(left.sum() * right.sum(), 1)
        found.append(((left @ distances * right).sum(), by_chance))
    return np.transpose(found)
