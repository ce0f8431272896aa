import pytest

from annotation.questions.types import YesNo
from annotation.questions.votes import Judged, Vote

QUESTIONS = [YesNo(field, field, "") for field in "abc"]


def judged(*votes, rulings=None):
    """Each vote is three letters, y or n."""
    cast = [Vote(dict(zip("abc", (v == "y" for v in one), strict=True)), None) for one in votes]
    return Judged(None, 0, cast, rulings or {}, QUESTIONS, needed=2)


@pytest.mark.parametrize(
    ("votes", "expected"),
    [(["yyy", "yyy"], True), (["yyy", "yny"], None), (["yny", "nny"], False), (["nnn"], None)],
)
def test_a_candidate_passes_on_three_yeses_and_fails_on_one_no(votes, expected):
    assert judged(*votes).passes is expected


def test_a_ruling_stands_beside_the_majority():
    one = judged("yyy", "yny", rulings={"b": True})
    assert (one.passes, one.passes_with_rulings) == (None, True)
    assert judged("yyy", "yyy").passes_with_rulings is None
