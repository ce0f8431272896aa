from dataclasses import replace

import pytest

from annotation.kinds.rating.questions import QUESTIONS
from annotation.questions import layout
from annotation.questions.types import Scale
from tests.support.questions import EVERY_TYPE


def scale(**settings):
    return Scale("size", "Size", "How large?", **settings)


@pytest.mark.parametrize(
    ("questions", "is_grid"),
    [
        (QUESTIONS, True),
        (EVERY_TYPE[:2], True),
        (EVERY_TYPE[:3], False),
        ([replace(scale(), wording="How large? " * 20)], False),
        ([scale()] * 5, False),
        ([scale(highest=7)] * 4, False),
        ([scale(lowest=0, highest=10)], False),
        ([scale(names=((1, "Low"), (3, "Fair"), (5, "High")))], False),
    ],
)
def test_only_a_few_short_questions_share_a_row(questions, is_grid):
    assert layout.of(questions).is_grid == is_grid


def test_ends_are_named_once_where_every_question_has_the_same():
    assert layout.of(QUESTIONS).shared_ends == [(1, "poor"), (5, "perfect")]
    assert layout.of([*QUESTIONS[:2], scale()]).shared_ends == ()
