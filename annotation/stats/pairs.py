"""Annotators two by two: how often they agree, and whether one copies the other."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.stats.ballots import (
    Ballots,
    BallotsError,
    Codes,
    Floats,
    Ids,
    common_annotators,
    sum_by,
)

Questions = Ballots | Mapping[str, Ballots] | Iterable[Ballots]

MAX_ANNOTATORS = 2000
FALSE_ALARMS = 0.01  # for all pairs together
# Of the items on which two independent people either differ, or side together against the rest,
# the most that are of the second kind. With one other voter, that voter may simply be sloppy.
HONEST_SIDING = {1: 0.95, 2: 0.6, 3: 0.33}  # by the number of other voters
MIN_SIDING = 0.75  # however long the study, since two people may share a stricter standard
LEAST_SLIPS = 0.005  # no two people are taken to differ on fewer items than this
NEAR_IDENTICAL = 0.15  # their differences, as a share of those expected by chance
CREDIBLE_REST = 0.8  # the same for the others, among themselves or against the pair


@dataclass(frozen=True, eq=False)
class Pairwise:
    """Symmetric tables of annotators by annotators, with 0 on the diagonal."""

    annotator_ids: Ids
    shared: Codes  # items that both voted on
    agreed: Codes

    def observed(self, row: int, column: int) -> float | None:
        shared = self.shared[row, column]
        return float(self.agreed[row, column] / shared) if shared else None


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


def pairwise(questions: Questions) -> Pairwise:
    every = list(_named(questions).values())
    people, ids = common_annotators(every)
    shared, agreed, *_ = sum(
        (_tally(*both, len(ids)) for both in zip(every, people, strict=True)),
        start=_no_tally(len(ids)),
    )
    return Pairwise(ids, shared + shared.T, agreed + agreed.T)


def copies(questions: Questions) -> list[Copy]:
    """Careful people share right answers; only copies also share nearly all their mistakes.

    A mistake is an answer that the rest reject, so it takes a third voter to find a copy.
    """
    named = _named(questions)
    people, ids = common_annotators(list(named.values()))
    coded = dict(zip(named, zip(named.values(), people, strict=True), strict=True))

    def found_in(names: tuple[str, ...], tally: Codes) -> Iterator[tuple[tuple[int, int], Codes]]:
        for a, b in _suspects(tally, int(np.count_nonzero(tally[0])) * (len(named) + 1)):
            if _has_no_excuse([coded[name] for name in names], a, b):
                yield (a, b), tally[:3, a, b].copy()

    pooled = _no_tally(len(ids))
    found: dict[tuple[int, int], tuple[tuple[str, ...], Codes | int]] = {}
    for name, both in coded.items():
        tally = _tally(*both, len(ids))
        pooled += tally
        for pair, counts in found_in((name,), tally):
            names, earlier = found.get(pair, ((), 0))
            found[pair] = (*names, name), earlier + counts
    found |= {pair: ((), counts) for pair, counts in found_in(tuple(named), pooled)}
    return [
        Copy(ids[a], ids[b], names, *np.asarray(counts).tolist())
        for (a, b), (names, counts) in sorted(found.items())
    ]


def _named(questions: Questions) -> dict[str, Ballots]:
    if isinstance(questions, Mapping):
        return dict(questions)
    every = [questions] if isinstance(questions, Ballots) else questions
    return {f"question {number}": ballots for number, ballots in enumerate(every, start=1)}


def _no_tally(size: int) -> Codes:
    if size > MAX_ANNOTATORS:
        raise BallotsError(f"pairs are compared for up to {MAX_ANNOTATORS:,} people, not {size:,}")
    return np.zeros((4, size, size), dtype=np.intp)


def _tally(ballots: Ballots, people: Codes, size: int) -> Codes:
    """For each pair, lower code first: items shared, agreed and sided on, and other voters."""
    tally = _no_tally(size)
    shared, agreed, sided, others = tally.reshape(4, -1)
    rest = ballots.panel - 2
    is_rejected = 3 * (ballots.alike - 2) < rest  # under a third of the rest go along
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
    differed = np.maximum(shared - agreed, LEAST_SLIPS * shared)
    siding = sided / (sided + differed)
    surprise = sided * np.log(siding / honest) + differed * np.log((1 - siding) / (1 - honest))
    is_surprising = surprise > np.log(max(tests, 1) / FALSE_ALARMS)
    is_suspect = is_surprising & (siding > np.maximum(honest, MIN_SIDING))
    return list(zip(first[is_suspect].tolist(), second[is_suspect].tolist(), strict=True))


def _has_no_excuse(voted: list[tuple[Ballots, Codes]], first: int, second: int) -> bool:
    """People also side together if both always give one answer, or if the rest are careless."""
    seen, by_chance = sum(
        (_disagreements(ballots, people, first, second) for ballots, people in voted),
        start=np.zeros((2, 3)),
    )
    is_rest_credible = (seen[1:] < CREDIBLE_REST * by_chance[1:]).any()
    return bool(seen[0] < NEAR_IDENTICAL * by_chance[0] and is_rest_credible)


def _disagreements(ballots: Ballots, people: Codes, first: int, second: int) -> Floats:
    """Seen and by chance: within the pair, between the pair and the rest, within the rest."""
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
