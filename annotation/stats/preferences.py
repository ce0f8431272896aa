"""Who wins among systems that were compared in pairs. See docs/reference/preferences.md.

Every figure is close to a weighted sum of the votes, so its error is clustered by source and by
rater just as a difference of ratings is.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.stats import bradley_terry
from annotation.stats.ballots import Codes, Floats, sum_by_both
from annotation.stats.intervals import MIN_SOURCES, UNDEFINED, Estimate, wilson
from annotation.stats.paired import holm, least_p
from annotation.stats.raters import LEVEL, clustered, standard_error

# As a multiple of the raters less one. When three raters agree by chance, Satterthwaite's degrees
# of freedom are far too many for the small p-values that Holm's correction asks for.
MOST_FREEDOM = 2


@dataclass(frozen=True, eq=False)
class Votes:
    """An entry for each vote. Systems, sources and raters are numbered from 0."""

    a: Codes
    b: Codes
    scores: Floats  # 1 if a won, 0 if b did, and 0.5 for a tie
    sources: Codes
    raters: Codes

    def where(self, kept: NDArray[np.bool_]) -> "Votes":
        return Votes(*(column[kept] for column in vars(self).values()))

    def of(self, system: int) -> "Votes":
        """The votes that the system took part in, turned so that it is `a`."""
        own = self.where((self.a == system) | (self.b == system))
        is_a = own.a == system
        return replace(
            own,
            a=np.full_like(own.a, system),
            b=np.where(is_a, own.b, own.a),
            scores=np.where(is_a, own.scores, 1 - own.scores),
        )

    @property
    def counts(self) -> tuple[int, int, int]:
        """How often `a` won, tied and lost."""
        won, lost = int((self.scores == 1).sum()), int((self.scores == 0).sum())
        return won, len(self.scores) - won - lost, lost


class Error(NamedTuple):
    size: float
    freedom: float

    @property
    def t(self) -> float:
        from scipy import special  # here, since it would slow every start

        return float(special.stdtrit(self.freedom, 1 - LEVEL / 2))

    def p(self, value: float) -> float:
        from scipy import special

        return 2 * float(special.stdtr(self.freedom, -abs(value) / self.size))


@dataclass(frozen=True)
class Lead:
    """How far one system is ahead of another. Both p-values are corrected by Holm's method."""

    ahead: int
    behind: int
    counts: tuple[int, int, int]  # the wins, ties and losses of `ahead` where the two met
    difference: Estimate  # of their strengths, if those are finite
    p_sources: float  # for these raters, on other sources
    p: float | None  # for other raters too; None with one rater

    @property
    def holds_for_these_raters(self) -> bool:
        return self.p_sources < LEVEL or self.holds_for_other_raters

    @property
    def holds_for_other_raters(self) -> bool:
        return self.p is not None and self.p < LEVEL


def share(votes: Votes) -> Estimate:
    """The mean score, with Wilson's interval for as many independent votes as its error implies."""
    if not len(votes.scores):
        return UNDEFINED
    mean, sources = float(votes.scores.mean()), len(np.unique(votes.sources))
    if sources < MIN_SOURCES:
        return Estimate(mean)
    error = _Sum.of_mean(votes).error
    # With no exception at all, the clustering is unknown. At worst a whole source is one vote.
    size = mean * (1 - mean) / error.size**2 or sources
    low, high = wilson(np.array(mean), np.array(size), np.array(error.t))
    return Estimate(mean, float(low), float(high))


class Ranking:
    def __init__(self, votes: Votes, systems: int) -> None:
        self.votes, self.systems, shape = votes, systems, (systems, systems)
        self.wins = sum_by_both(votes.a, votes.b, votes.scores, shape)
        self.wins += sum_by_both(votes.b, votes.a, 1 - votes.scores, shape)
        self.groups = bradley_terry.meeting_groups(self.wins)
        rankable = bradley_terry.rankable_groups(self.wins)
        self._fits = [_Fit(votes, self.wins, group) for group in rankable if len(group) > 1]
        self._own = [votes.of(system) for system in range(systems)]

    @cached_property
    def counts(self) -> list[tuple[int, int, int]]:
        return [own.counts for own in self._own]

    @cached_property
    def win_rates(self) -> list[Estimate]:
        return list(map(share, self._own))

    @cached_property
    def strengths(self) -> list[Estimate]:
        """Undefined for all if there are several rankable groups, since each has its own scale."""
        if len(self._fits) != 1:
            return [UNDEFINED] * self.systems
        [fit] = self._fits
        return [
            fit.difference(system).estimate if system in fit.places else UNDEFINED
            for system in range(self.systems)
        ]

    @cached_property
    def order(self) -> list[int]:
        """The best first. A system is below all that beat it, even indirectly, with no reply."""
        reaches = np.linalg.matrix_power(np.eye(self.systems) + (self.wins > 0), self.systems) > 0
        above = (reaches & ~reaches.T).sum(axis=0)
        fitted = {one: fit.strengths[at] for fit in self._fits for one, at in fit.places.items()}

        def place(system: int) -> tuple[Any, ...]:
            rate = self.win_rates[system].value or 0
            return above[system], -round(fitted.get(system, 0), 9), -rate

        return sorted(range(self.systems), key=place)

    @cached_property
    def leads(self) -> list[Lead]:
        """For each two systems that can be compared, in the order of `order`."""
        found = [lead for pair in combinations(self.order, 2) if (lead := self._lead(*pair))]
        for_these = holm([lead.p_sources for lead in found])
        for_others = holm([1 if lead.p is None else lead.p for lead in found])
        return [
            replace(lead, p_sources=these, p=None if lead.p is None else others)
            for lead, these, others in zip(found, for_these, for_others, strict=True)
        ]

    def is_clear(self, lead: Lead) -> bool:
        """Whether it holds for other raters, or for this rater if the study has only one."""
        return lead.holds_for_other_raters if self.raters > 1 else lead.holds_for_these_raters

    @cached_property
    def raters(self) -> int:
        return len(np.unique(self.votes.raters))

    @cached_property
    def ranks(self) -> list[tuple[int, int]]:
        """Each system's best and worst rank that no clear lead rules out."""
        return self._ranks(list(filter(self.is_clear, self.leads)))

    @cached_property
    def ranks_for_these_raters(self) -> list[tuple[int, int]]:
        return self._ranks([lead for lead in self.leads if lead.holds_for_these_raters])

    def _ranks(self, clear: list[Lead]) -> list[tuple[int, int]]:
        return [
            (
                1 + sum(lead.behind == system for lead in clear),
                self.systems - sum(lead.ahead == system for lead in clear),
            )
            for system in range(self.systems)
        ]

    def _lead(self, ahead: int, behind: int) -> Lead | None:
        """By their strengths, or where those are not finite, by the votes between the two."""
        met = self._own[ahead].where(self._own[ahead].b == behind)
        if fit := next((one for one in self._fits if {ahead, behind} <= one.places.keys()), None):
            gap = fit.difference(ahead, behind)
            return Lead(ahead, behind, met.counts, gap.estimate, *gap.p_values)
        if len(met.scores):
            return Lead(ahead, behind, met.counts, UNDEFINED, *_Sum.of_mean(met).p_values)
        return None


@dataclass(frozen=True, eq=False)
class _Sum:
    """A figure that moves by a vote's `lever` when that vote's score rises by 1."""

    value: float
    votes: Votes
    levers: Floats
    expected: Floats  # each vote's score under the fitted model
    weights: Floats  # each vote's share of the information
    sources: int  # of the system that has fewest

    @classmethod
    def of_mean(cls, votes: Votes) -> "_Sum":
        """The mean score's distance from a half."""
        each = np.full(len(votes.scores), 1 / len(votes.scores))
        mean, sources = float(votes.scores.mean()), len(np.unique(votes.sources))
        return cls(mean - 0.5, votes, each, np.full_like(each, mean), each, sources)

    @cached_property
    def residuals(self) -> Floats:
        return np.asarray(self.levers * (self.votes.scores - self.expected)).round(14)

    @cached_property
    def has_several_raters(self) -> bool:
        return bool(np.ptp(self.votes.raters))

    @cached_property
    def error_over_sources(self) -> Error:
        variance, freedom = clustered(self.residuals, self.weights, self.votes.sources)
        return self._at_least_one_vote(variance**0.5, freedom)

    @cached_property
    def error(self) -> Error:
        if not (self.has_several_raters and self.residuals.any()):
            return self.error_over_sources
        sources, raters = self.votes.sources, self.votes.raters
        size, freedom = standard_error(self.residuals, self.weights, sources, raters)
        _, of_raters = clustered(self.residuals, self.weights, raters)
        return self._at_least_one_vote(size, min(freedom, MOST_FREEDOM * of_raters))

    @property
    def estimate(self) -> Estimate:
        if self.sources < MIN_SOURCES:
            return Estimate(self.value)
        half = self.error.size * self.error.t
        return Estimate(self.value, self.value - half, self.value + half)

    @property
    def p_values(self) -> tuple[float, float | None]:
        """Over sources, and over raters too. Neither is below what a sign test could give."""
        signs = np.bincount(self.votes.sources, self.levers * (self.votes.scores - 0.5))
        floor = max(least_p(signs.astype(float)), least_p(np.ones(self.sources)))
        over_raters = max(self.error.p(self.value), floor) if self.has_several_raters else None
        return max(self.error_over_sources.p(self.value), floor), over_raters

    def _at_least_one_vote(self, size: float, freedom: float) -> Error:
        """Votes that are all ties have no variance, and still a further one might not be a tie."""
        return Error(max(size, float(abs(self.levers).max()) / 2), max(freedom, 1))


class _Fit:
    """The strengths within one rankable group, from the votes among its systems."""

    def __init__(self, votes: Votes, wins: Floats, group: Codes) -> None:
        self.places = {int(system): at for at, system in enumerate(group)}
        self.votes = votes.where(np.isin(votes.a, group) & np.isin(votes.b, group))
        self._a, self._b = (np.searchsorted(group, side) for side in (self.votes.a, self.votes.b))
        own = wins[np.ix_(group, group)]
        self.strengths = bradley_terry.strengths(own)
        self._covariance = bradley_terry.covariance(own, self.strengths)
        self._expected = bradley_terry.chances(self.strengths)[self._a, self._b]
        self._sources = {one: len(np.unique(self.votes.of(one).sources)) for one in self.places}

    def difference(self, system: int, other: int | None = None) -> _Sum:
        """Between two strengths, or between one and the mean."""
        contrast = np.zeros(len(self.places))
        contrast[self.places[system]] = 1
        if other is not None:
            contrast[self.places[other]] = -1
        pull = self._covariance @ contrast
        levers = pull[self._a] - pull[self._b]
        information = levers**2 * self._expected * (1 - self._expected)
        sources = min(self._sources[one] for one in (system, other) if one is not None)
        value = round(float(contrast @ self.strengths), 12)
        weights = information / information.sum()
        return _Sum(value, self.votes, levers, self._expected, weights, sources)
