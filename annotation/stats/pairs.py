"""Detect pairs of annotators of whom one copies the other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotation.stats import sparse
from annotation.stats.ballots import Ballots, Codes, Floats, common_annotators, sum_by
from annotation.stats.paired import PLACES

FALSE_ALARMS = 0.01  # the chance of any false alarm, over all pairs
# A pair "sides" on an item when both give an answer that the other voters reject. This is the
# highest sided / (sided + differed) of an independent pair. A single other voter may be careless.
HONEST_SIDING = {1: 0.95, 2: 0.6, 3: 0.33}  # by the number of other voters
# No pair who side less often can be significant, even in a single test.
LEAST_SIDED = np.log(FALSE_ALARMS) / np.log(min(HONEST_SIDING.values()))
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
    coded = {
        name: _Question(ballots, own, len(ids))
        for (name, ballots), own in zip(questions.items(), people, strict=True)
    }

    def found_in(own: list[_Question]) -> dict[tuple[int, int], Codes]:
        suspects = _suspects(own, tests_a_pair=len(questions) + 1)
        return {pair: counts for pair, counts in suspects.items() if _is_unexplained(own, *pair)}

    found: dict[tuple[int, int], tuple[tuple[str, ...], Codes | int]] = {}
    for name, question in coded.items():
        for pair, counts in found_in([question]).items():
            names, earlier = found.get(pair, ((), 0))
            found[pair] = (*names, name), earlier + counts
    if coded:
        found |= {pair: ((), counts) for pair, counts in found_in([*coded.values()]).items()}
    return [
        Copy(ids[a], ids[b], names, *np.asarray(counts).tolist())
        for (a, b), (names, counts) in sorted(found.items())
    ]


@dataclass(frozen=True, eq=False)
class _Question:
    ballots: Ballots
    people: Codes  # of each vote, among everyone
    size: int

    @cached_property
    def answers(self) -> Codes:
        """For each vote, a code that it shares with the same answers on its item."""
        cells = self.ballots.items * len(self.ballots.scale) + self.ballots.labels
        return np.unique(cells, return_inverse=True)[1]

    @property
    def rest(self) -> Codes:
        """For each vote, how many voters its item has beside a pair."""
        return self.ballots.panel - 2

    @property
    def is_rejected(self) -> NDArray[np.bool_]:
        """Whether under a third of the rest go along with a pair who gave this answer."""
        matching = self.ballots.matching
        return (matching > 1) & (3 * (matching - 2) < self.rest)

    def votes_of(self, person: int) -> Codes:
        order, starts = self._by_person
        return order[starts[person] : starts[person + 1]]

    @cached_property
    def _by_person(self) -> tuple[Codes, Codes]:
        order = np.argsort(self.people, kind="stable")
        return order, np.searchsorted(self.people[order], np.arange(self.size + 1))

    @cached_property
    def moments(self) -> Floats:
        """For each item, the count, sum and sum of squares of its votes' places on the scale."""
        items, size = self.ballots.items, len(self.ballots.item_ids)
        return np.array([sum_by(items, row, size) for row in self.powers(slice(None))])

    def powers(self, votes: Codes | slice) -> Floats:
        places = self.ballots.positions[self.ballots.labels[votes]]
        return np.array([np.ones(len(places)), places, places**2])


def _table(
    questions: Sequence[_Question],
    columns: Callable[[_Question], Codes],
    values: Callable[[_Question], ArrayLike] = lambda question: 1,
) -> sparse.Matrix:
    """A row for each person, with the questions side by side."""
    return sparse.side_by_side(
        sparse.matrix(one.people, columns(one), values(one), (one.size, len(one.ballots)))
        for one in questions
    )


def _suspects(questions: Sequence[_Question], *, tests_a_pair: int) -> dict[tuple[int, int], Codes]:
    """Pairs who side together too often, with the items that they shared, agreed and sided on.

    A table of people by items, times its transpose, counts the items that each two have in common.
    Only those who meet take memory, and only a block of them at a time.
    """
    items, answers = attrgetter("ballots.items"), attrgetter("answers")
    sided = _table(questions, answers, attrgetter("is_rejected"))
    if np.diff(sided.indptr).max(initial=0) < LEAST_SIDED:
        return {}
    voted, gave = _table(questions, items), _table(questions, answers)
    others = _table(questions, items, attrgetter("rest"))
    voters, givers, siders = (table.T.tocsr() for table in (voted, gave, sided))
    blocks = list(sparse.blocks(voted, voters))
    least = 0.0
    found = {}
    for block in blocks:
        both = (sided[block] @ siders).tocoo()
        kept = (both.data >= LEAST_SIDED) & (both.row + block.start < both.col)
        if not kept.any():
            continue
        if not least:
            meetings = sum((voted[some] @ voters).nnz for some in blocks)
            pairs = (meetings - np.count_nonzero(np.diff(voted.indptr))) // 2
            least = np.log(pairs * tests_a_pair / FALSE_ALARMS)
        rows, second = both.row[kept], both.col[kept]
        shared, agreed, rest = (
            sparse.entries(left[block] @ right, rows, second)
            for left, right in ((voted, voters), (gave, givers), (others, voters))
        )
        tally = np.array([shared, agreed, both.data[kept]], dtype=np.intp)
        for at in np.flatnonzero(_surprise(tally, rest) > least):
            found[int(rows[at]) + block.start, int(second[at])] = tally[:, at].copy()
    return found


def _surprise(tally: Codes, others: Floats) -> Floats:
    """Minus the log of Chernoff's bound on the binomial tail; 0 for a pair who seldom side."""
    shared, agreed, sided = tally
    honest = np.interp(others / shared, list(HONEST_SIDING), list(HONEST_SIDING.values()))
    differed = np.maximum(shared - agreed, MIN_DIFFERING * shared)
    siding = sided / (sided + differed)
    surprise = sided * np.log(siding / honest) + differed * np.log((1 - siding) / (1 - honest))
    return np.where(siding > np.maximum(honest, MIN_SIDING), surprise, 0)


def _is_unexplained(questions: Sequence[_Question], first: int, second: int) -> bool:
    """Rule out two other causes of siding: both always give one answer, or the rest guess."""
    found = sum((_disagreements(one, first, second) for one in questions), start=np.zeros((2, 3)))
    seen, by_chance = found.round(PLACES)
    is_rest_credible = (seen[1:] < CREDIBLE_REST * by_chance[1:]).any()
    return bool(seen[0] < NEAR_IDENTICAL * by_chance[0] and is_rest_credible)


def _disagreements(question: _Question, first: int, second: int) -> Floats:
    """Observed and chance disagreement: in the pair, pair against the rest, and in the rest.

    It is by place on the scale at any level, so that a harsh but attentive rater is credible.
    """
    own, theirs = question.votes_of(first), question.votes_of(second)
    items = question.ballots.items
    shared, at_own, at_theirs = np.intersect1d(items[own], items[theirs], True, True)
    one, other = question.powers(own[at_own]), question.powers(theirs[at_theirs])
    rest = question.moments[:, shared] - one - other
    found = []
    for left, right in ((one, other), (one + other, rest), (rest, rest)):
        pairs = left[0] @ right[0] - (rest[0].sum() if left is right else 0)
        shuffled = _squared_gaps(left.sum(axis=1), right.sum(axis=1))
        by_chance = pairs * shuffled / max(left[0].sum() * right[0].sum(), 1)
        found.append((_squared_gaps(left, right), by_chance))
    return np.transpose(found)


def _squared_gaps(left: Floats, right: Floats) -> float:
    """The sum of (a - b)² over every a of one group and b of another, from their moments."""
    return float(np.sum(left[2] * right[0] + left[0] * right[2] - 2 * left[1] * right[1]))
