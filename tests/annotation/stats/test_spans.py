import random

import pytest

from annotation.stats import spans
from annotation.stats.agreement import agreement
from annotation.stats.ballots import Ballots
from annotation.stats.spans import Mark, Marked


def marked(*people, words=4, source="a", system="x", **more):
    return Marked(source, system, words, [[Mark(*one) for one in own] for own in people], **more)


def test_agreement_on_a_worked_example():
    found = spans.agreement([marked([("bad", 0, 2)], [("bad", 0, 1), ("odd", 2, 4)])], ["bad"])
    # One of four words is disputed, and three of eight votes are marks: 1 - 7 * 1 / (3 * 5).
    assert found.alpha.value == pytest.approx(8 / 15)
    assert found.f1.value == pytest.approx(2 / 3)


def test_alpha_is_that_of_a_vote_on_every_word():
    draw, summaries, votes = random.Random(0), [], []
    for number in range(40):
        starts = [draw.sample(range(3), draw.randint(0, 2)) for _ in range(draw.randint(1, 4))]
        people = [[("bad", start, start + 3) for start in own] for own in starts]
        summaries.append(marked(*people, words=9, source=str(number // 2)))
        votes += [
            (f"{number} {word}", person, any(0 <= word - start < 3 for start in own))
            for person, own in enumerate(starts)
            for word in range(9)
        ]
    items, annotators, labels = zip(*votes, strict=True)
    expected = agreement(Ballots.of(items=items, annotators=annotators, labels=labels)).alpha
    found = spans.agreement(summaries, ["bad"]).alpha
    assert found.value == pytest.approx(expected.value)
    assert found.low < found.value < found.high


def test_with_no_marks_agreement_is_undefined_and_a_repeated_text_counts_once():
    found = spans.agreement([marked([], [], source=str(n)) for n in range(9)], ["bad"])
    assert (found.summaries, found.alpha.value, found.f1.value) == (9, None, None)
    assert spans.agreement([marked([], [], is_repeat=True)], ["bad"]).summaries == 0


@pytest.mark.parametrize(
    ("people", "is_error"),
    [
        ([[("bad", 0, 2)], [("bad", 1, 3)], []], True),
        ([[("bad", 0, 1)], [("bad", 1, 3)], []], False),  # two errors, each seen by one person
        ([[("bad", 0, 2), ("bad", 1, 2)], [], []], False),  # one person, twice
        ([[("bad", 0, 2)], []], False),  # half is not most
        ([[("bad", 0, 2)], [("odd", 0, 2)], []], False),
    ],
)
def test_an_error_counts_if_most_people_marked_the_same_word(people, is_error):
    assert spans.rates([marked(*people)], ["bad"])["x"].value == is_error


@pytest.mark.parametrize(
    ("text", "start", "end", "words"),
    [
        ("👩‍👩‍👧 हाँ,\r\nठीक है", 6, 9, (1, 2)),
        ("one two three", 2, 5, (0, 2)),
        ("one two", 3, 4, (1, 1)),
        ("我喜欢tea", 1, 6, (1, 4)),
    ],
)
def test_a_span_covers_the_words_that_it_touches(text, start, end, words):
    assert spans.in_words(spans.word_bounds(text), start, end) == words
