import pytest

from annotation.questions.tallies import Tally
from annotation.questions.types import Choice, Scale, YesNo

YES_NO = YesNo("true", "True", "Is it true?")
SCALE = Scale("short", "Short", "How short is it?", tolerance=1, lowest=0, highest=9)


@pytest.mark.parametrize(
    ("yes", "no", "needed", "expected"),
    [(3, 2, 5, True), (2, 3, 5, False), (4, 0, 5, None), (2, 2, 4, None), (1, 0, 1, True)],
)
def test_a_majority_needs_all_votes_and_no_tie(yes, no, needed, expected):
    assert Tally(YES_NO, (False,) * no + (True,) * yes).verdict(needed) is expected


@pytest.mark.parametrize(
    ("votes", "verdict", "dissent"),
    [((0, 0, 9), 0, 1), ((3, 4, 5), 4, 0), ((2, 7, 9), 7, 2), ((2, 3, 4, 9), None, 1)],
)
def test_a_scale_has_its_median_for_a_verdict_and_tolerates_near_votes(votes, verdict, dissent):
    tally = Tally(SCALE, votes)
    assert (tally.verdict(needed=3), tally.dissent) == (verdict, dissent)


@pytest.mark.parametrize(
    ("votes", "verdict", "dissent", "is_close"),
    [
        ((0, 0, 0, 2, 2), 0, 2, True),
        ((0, 0, 0, 1, 2), 0, 2, False),
        ((0, 0, 1, 2, 2), None, 3, True),  # the middle one would be 1, which means nothing here
    ],
)
def test_a_choice_has_its_commonest_answer_for_a_verdict(votes, verdict, dissent, is_close):
    tally = Tally(Choice("tone", "Tone", "Which?", options=("a", "b", "c")), votes)
    assert (tally.verdict(needed=5), tally.dissent, tally.is_close) == (verdict, dissent, is_close)
