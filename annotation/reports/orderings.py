"""Which systems beat which, in words.

Significance is not transitive: A may beat C while neither can be told from B. So the words name
only pairs that were tested, and never imply a ranking that the tests do not give.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from annotation.reports.prose import MOST_LISTED, counted, listed

MOST_CLAUSES, MOST_TIES = 3, 4


class Verb(NamedTuple):
    """The words before "than"."""

    singular: str
    plural: str


BETTER = Verb("is better", "are better")


@dataclass(frozen=True)
class Ordering:
    names: Sequence[str]  # the best first
    tested: Sequence[tuple[str, str]]
    wins: Set[tuple[str, str]]  # the winner first

    @cached_property
    def undecided(self) -> list[tuple[str, str]]:
        is_open = {frozenset(pair) for pair in self.tested} - set(map(frozenset, self.wins))
        return [pair for pair in combinations(self.names, 2) if frozenset(pair) in is_open]

    def who_wins(self, verb: Verb) -> str:
        """A clause, with no full stop. There must be a win."""
        names = self.names
        if len(names) > 2 and self.wins == set(combinations(names, 2)):
            return self._chain(verb)
        winners = defaultdict(list)
        for name in names:
            if beaten := tuple(other for other in names if (name, other) in self.wins):
                winners[beaten].append(name)
        clauses = [self._clause(own, beaten, verb) for beaten, own in winners.items()]
        if len(clauses) <= MOST_CLAUSES:
            return "; ".join(clauses)
        return f"{len(self.wins):,} of the {len(self.tested):,} pairs differ, and {clauses[0]}"

    def who_ties(self) -> str:
        """A sentence, or nothing if every pair differs."""
        if not (pairs := self.undecided):
            return ""
        if len(groups := self._cliques() or pairs) <= MOST_TIES:
            first, *others = (listed(group) for group in groups)
            return f"{first} cannot be told apart{''.join(f', nor can {one}' for one in others)}."
        leader = self.names[0]
        if not (rivals := [other for one, other in pairs if one == leader]):
            return f"The other {len(pairs):,} pairs cannot be told apart."
        rest = len(pairs) - len(rivals)
        more = f", and {counted(rest, 'more pair')} cannot be separated either" if rest else ""
        return f"{leader}, at the top, cannot be told apart from {listed(rivals)}{more}."

    def _chain(self, verb: Verb) -> str:
        names = self.names
        if len(names) > MOST_LISTED:
            return f"every pair differs, and {names[0]} {verb.singular} than every other system"
        steps = [f"{one} than {other}" for one, other in pairwise(names[1:])]
        first = f"{names[0]} {verb.singular} than {names[1]}"
        return f"{', '.join([first, *steps[:-1]])}, and {steps[-1]}"

    def _clause(self, winners: Sequence[str], beaten: Sequence[str], verb: Verb) -> str:
        is_everyone = len(winners) + len(beaten) == len(self.names) and len(beaten) > 2
        whom = "every other system" if is_everyone else listed(beaten)
        return (
            f"{listed(winners)} {verb.singular if len(winners) == 1 else verb.plural} than {whom}"
        )

    def _cliques(self) -> list[tuple[str, ...]]:
        """The undecided systems in groups, if each group is undecided throughout and only there."""
        circles: defaultdict[str, set[str]] = defaultdict(set)
        for pair in self.undecided:
            for name in pair:
                circles[name].update(pair)
        if any(circles[one] != circles[other] for one, other in self.undecided):
            return []
        groups = (tuple(name for name in self.names if name in own) for own in circles.values())
        return list(dict.fromkeys(groups))
