import random
import re
from itertools import combinations

import pytest

from annotation.reports.orderings import BETTER, Ordering


def said(names, wins):
    ordering = Ordering(names, list(combinations(names, 2)), set(map(tuple, wins)))
    return ordering.who_wins(BETTER), ordering.who_ties()


@pytest.mark.parametrize(
    ("names", "wins", "who_wins", "who_ties"),
    [
        ("AB", "AB", "A is better than B", ""),
        ("ABC", "AB AC BC", "A is better than B, and B than C", ""),
        ("ABC", "AC", "A is better than C", "A and B cannot be told apart, nor can B and C."),
        (
            *("ABCD", "AB AC AD"),
            *("A is better than every other system", "B, C and D cannot be told apart."),
        ),
        (
            *("ABCD", "AC AD BC BD"),
            *("A and B are better than C and D", "A and B cannot be told apart, nor can C and D."),
        ),
        (
            *("ABCD", "AC AD BD", "A is better than C and D; B is better than D"),
            "A and B cannot be told apart, nor can B and C, nor can C and D.",
        ),
        (
            *("ABCD", "BD", "B is better than D"),
            "A, at the top, cannot be told apart from B, C and D, and 2 more pairs cannot be "
            "separated either.",
        ),
    ],
)
def test_only_what_was_found_is_said(names, wins, who_wins, who_ties):
    assert said(names, wins.split()) == (who_wins, who_ties)


def test_sixteen_systems_take_two_short_sentences():
    names = "ABCDEFGHIJKLMNOP"
    three_apart = [(a, b) for a, b in combinations(names, 2) if ord(b) - ord(a) >= 3]
    assert said(names, three_apart) == (
        "91 of the 120 pairs differ, and A is better than D, E, F and 10 others",
        "A, at the top, cannot be told apart from B and C, and 27 more pairs cannot be separated "
        "either.",
    )
    assert said(names, combinations(names, 2))[0].startswith("every pair differs, and A is")


def test_whatever_the_tests_find_every_pair_that_is_named_is_as_said():
    draw, names = random.Random(0), "ABCDE"
    pairs = list(combinations(names, 2))

    def named(text):
        return re.findall(r"\b[A-E]\b", text)

    for _ in range(500):
        wins = {pair if draw.random() < 0.9 else pair[::-1] for pair in draw.sample(pairs, 9)}
        wins = set(sorted(wins)[: draw.randint(1, 9)])
        who_wins, who_ties = said(names, wins)
        for clause in who_wins.split("; "):
            winners, beaten = map(named, clause.split(" than "))
            beaten = beaten or set(names) - set(winners)
            assert {(one, other) for one in winners for other in beaten} <= wins
        if " from " in who_ties:
            leader, *rivals = named(who_ties)
            tied = [(leader, rival) for rival in rivals]
        else:
            tied = [p for group in who_ties.split(" nor ") for p in combinations(named(group), 2)]
        assert not any(pair in wins or pair[::-1] in wins for pair in tied)
