import numpy as np
import pytest

from annotation.stats.annotators import profiles
from annotation.stats.ballots import Ballots
from annotation.stats.pairs import copies
from benchmarks.simulated_votes import Study, ballots_of

QUESTIONS = ("content", "truthful", "grammatical")
SMALL = Ballots.of(items="aaabbbcc", annotators="xyzxyzzy", labels=[1, 1, 0, 0, 0, 0, 1, 1])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def concerns(answers, people=None):
    questions = {n: ballots_of(own, people) for n, own in zip(QUESTIONS, answers, strict=True)}
    found = profiles(questions).items()
    return {who: [(c.code, c.other) for c in own.concerns] for who, own in found if own.concerns}


def three_questions(study, rng, slips=None):
    return np.array([study.answers(rng, slips) for _ in QUESTIONS])


def test_agreement_with_the_others_leaves_ones_own_vote_out():
    z = profiles({"only": SMALL})["z"]
    assert (z.votes, z.agreement.value, z.yes_rate.value) == (3, 2 / 3, 1 / 3)
    assert z.kappa == pytest.approx(1 - (1 / 3) / (5 / 9))


@pytest.mark.parametrize("seats", [3, 5])
def test_guessing_and_always_yes_are_caught_in_ten_tasks(rng, seats):
    for _ in range(10):
        answers = three_questions(Study(10, yes=0.8, slip=0.05, seats=seats), rng)
        answers[..., 0] = rng.random(answers.shape[:-1]) < 0.5
        assert concerns(answers) == {0: [("chance", None)]}
        answers[..., 0] = True
        assert concerns(answers) == {0: [("same_answer", None)]}


def test_careful_people_on_skewed_questions_raise_no_concern(rng):
    for _ in range(30):
        assert concerns(three_questions(Study(10, yes=0.965, slip=0.02), rng)) == {}
    hundred = rng.random((500, 100)).argsort(axis=1)[:, :5]
    assert concerns(three_questions(Study(500, yes=0.965, slip=0.02), rng), hundred) == {}


def test_someone_who_copies_another_with_their_mistakes_is_caught(rng):
    answers = three_questions(Study(30, yes=0.8, slip=0.05), rng)
    answers[..., 3] = answers[..., 1]
    assert concerns(answers) == {1: [("copying", 3)], 3: [("copying", 1)]}


@pytest.mark.parametrize(
    "slips",
    [
        [0, 0, 0, 0, 0],
        [0, 0, 0.1, 0.1, 0.1],
        [0.01, 0.01, 0.25, 0.25, 0.25],
        [0.01, 0.01, 0.2, 0.2],
        [0.01, 0.01, 0.15],
        [0, 0],
    ],
)
def test_two_careful_people_are_no_copies_however_sloppy_the_rest(rng, slips):
    study = Study(500, yes=0.8, slip=0, seats=len(slips))
    assert copies({"only": ballots_of(study.answers(rng, slips))}) == []


def test_always_yes_is_no_copying_and_makes_no_copies_of_the_careful(rng):
    answers = Study(500, yes=0.8, slip=0.002).answers(rng)
    answers[..., :2] = True
    assert copies({"only": ballots_of(answers)}) == []
    answers[..., :3] = True
    assert copies({"only": ballots_of(answers)}) == []


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_one_copied_criterion_is_found_among_three_raters_of_whom_one_is_harsh(rng, level):
    items, raters = np.indices((600, 3)).reshape(2, -1)
    questions = {}
    for name in ("fluency", "coherence"):
        scores = rng.normal(4, 1, (600, 1)) + rng.normal([-1, 0, 0], 0.6, (600, 3))
        if name == "coherence":
            scores[:, 2] = scores[:, 1]
        labels = scores.round().clip(1, 5).ravel()
        questions[name] = Ballots.of(items=items, annotators=raters, labels=labels, level=level)
    [concern] = profiles(questions)[1].concerns
    assert concern.text({2: "Meera"}.get).startswith(
        "May be copying Meera, or be copied by them: 600 of 600 answers on coherence are identical"
    )
