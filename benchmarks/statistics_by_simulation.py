"""How often the 95% intervals hold the true value, and how often each concern is raised.

    python -m benchmarks.statistics_by_simulation --runs 1000

All votes are simulated, and the runs are seeded.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from annotation.stats import correlations
from annotation.stats.agreement import Agreement, agreement
from annotation.stats.annotators import profiles
from annotation.stats.ballots import Ballots
from annotation.stats.intervals import Estimate, means, shares
from benchmarks.simulated_votes import Answers, Study, ballots_of, rated_systems

Habit = Callable[[Answers, np.random.Generator], None]  # rewrites the answers in the first seats
BALANCED, USUAL, SKEWED = Study(50, 0.5, 0.05), Study(10, 0.8, 0.05), Study(50, 0.965, 0.02)


def careful(answers: Answers, rng: np.random.Generator) -> None:
    pass


def random(answers: Answers, rng: np.random.Generator) -> None:
    answers[..., 0] = rng.random(answers.shape[:2]) < 0.5


def blind(answers: Answers, rng: np.random.Generator) -> None:
    answers[..., 0] = rng.random(answers.shape[:2]) < 0.8


def always_yes(answers: Answers, rng: np.random.Generator) -> None:
    answers[..., 0] = True


def two_always_yes(answers: Answers, rng: np.random.Generator) -> None:
    answers[..., :2] = True


def copier(answers: Answers, rng: np.random.Generator) -> None:
    answers[..., 0] = answers[..., 1]


# The study, the habit, how many people have it, and the size of the crowd.
CROWDS: list[tuple[Study, Habit, int, int]] = [
    (replace(SKEWED, sources=10), careful, 0, 5),
    (replace(SKEWED, sources=10, slip=0.05), careful, 0, 5),
    (replace(SKEWED, sources=500), careful, 0, 5),
    (replace(SKEWED, sources=500), careful, 0, 100),
    (replace(SKEWED, sources=10), random, 1, 5),
    (replace(SKEWED, sources=10, seats=3), random, 1, 3),
    (USUAL, random, 1, 5),
    (replace(USUAL, seats=3), random, 1, 3),
    (replace(USUAL, sources=50, seats=2), random, 1, 10),
    (USUAL, blind, 1, 5),
    (USUAL, always_yes, 1, 5),
    (replace(USUAL, seats=3), always_yes, 1, 3),
    (replace(USUAL, sources=100), two_always_yes, 2, 5),
    (USUAL, copier, 2, 5),
    (replace(USUAL, sources=30), copier, 2, 5),
    (replace(USUAL, sources=100, seats=3), copier, 2, 3),
    (replace(USUAL, sources=500, slip=0.1, seats=3), copier, 2, 3),
]


def covers(estimate: Estimate, truth: float) -> bool:
    """No interval counts as a miss."""
    low, high = estimate.low, estimate.high
    return low is not None and high is not None and low <= truth <= high


def coverage(study: Study, runs: int, *, by_source: bool) -> dict[str, float]:
    rng, hits = np.random.default_rng(0), Counter[str]()
    for _ in range(runs):
        found = agreement(ballots_of(study.answers(rng), by_source=by_source))
        for name, truth in study.true_values().items():
            hits[name] += covers(getattr(found, name), truth)
        verdicts = replace(study, slip=0, seats=1).answers(rng)[..., 0]
        rows = verdicts if by_source else verdicts.reshape(-1, 1)
        [share] = shares(rows.sum(axis=1), np.full(len(rows), rows.shape[1]))
        hits["share"] += covers(share, study.yes)
    return {name: count / runs for name, count in hits.items()}


def ordinal_coverage(sources: int, runs: int) -> dict[str, float]:
    """A rating from 1 to 5 is 1 plus four yes-no answers. A huge study stands in for the truth."""
    rng, hits = np.random.default_rng(0), Counter[str]()

    def rated(count: int) -> Agreement:
        answers = Study(count, 0.8, 0.1, candidates=28, seats=3).answers(rng)
        ratings = 1 + answers.reshape(count, 7, 4, 3).sum(axis=2)
        source, candidate, seat = np.indices(ratings.shape).reshape(3, -1)
        votes = {"items": source * 7 + candidate, "annotators": seat, "labels": ratings.ravel()}
        return agreement(Ballots.of(**votes, sources=source, scale=range(1, 6), level="ordinal"))

    truth = rated(50_000)
    for _ in range(runs):
        found = rated(sources)
        for name in ("alpha", "ac2"):
            hits[name] += covers(getattr(found, name), getattr(truth, name).value)
    return {name: count / runs for name, count in hits.items()}


def comparison_coverage(chats: int, systems: int, runs: int) -> dict[str, float]:
    """A huge study stands in for the truth."""
    rng, rates = np.random.default_rng(0), {}
    for level in (
        correlations.over_summaries,
        correlations.within_chats,
        correlations.over_systems,
    ):
        truth = level(*rated_systems(200_000, systems, rng))[0].value or 0
        found = (level(*rated_systems(chats, systems, rng))[0] for _ in range(runs))
        rates[level.__name__] = sum(covers(one, truth) for one in found) / runs
    mean = rated_systems(200_000, systems, rng)[1][0, :, -1].mean()
    found = (means(rated_systems(chats, systems, rng)[1][0])[-1] for _ in range(runs))
    return rates | {"mean rating": sum(covers(one, mean) for one in found) / runs}


def listed(rates: dict[str, float]) -> str:
    return ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items()) or "none"


def concerns(study: Study, habit: Habit, careless: int, crowd: int, runs: int) -> str:
    rng, caught, wronged = np.random.default_rng(0), Counter[str](), 0
    for _ in range(runs):
        people = np.tile(np.arange(crowd), (study.sources, 1))
        if crowd > study.seats:
            # In order, so that the careless people take the first seats of the tasks they get.
            people = np.sort(rng.permuted(people, axis=1)[:, : study.seats])
        questions = {}
        for name in ("content", "truthful", "grammatical"):
            answers = study.answers(rng)
            habit(rewritten := answers.copy(), rng)
            is_careless = (people < careless)[:, None, :]
            questions[name] = ballots_of(np.where(is_careless, rewritten, answers), people)
        for person, profile in profiles(questions).items():
            if person >= careless:
                wronged += bool(profile.concerns)
            else:
                caught.update({concern.code for concern in profile.concerns})
    rates = listed({code: count / runs / careless for code, count in caught.items()})
    return f"{rates}; careful people flagged {wronged} of {runs * (crowd - careless)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="a fifth of it for the concerns")
    runs = parser.parse_args().runs
    for study in (BALANCED, SKEWED):
        for sources, by_source in ((5, True), (20, True), (50, True), (500, True), (50, False)):
            found = coverage(replace(study, sources=sources), runs, by_source=by_source)
            unit = "sources" if by_source else "candidates"
            print(f"{study.yes:.1%} yes, {sources} sources, resampling {unit}: {listed(found)}")
    print(f"1 to 5, 50 sources, resampling sources: {listed(ordinal_coverage(50, runs))}")
    for chats, systems in ((20, 4), (100, 4), (100, 14)):
        found = comparison_coverage(chats, systems, runs)
        print(f"Rated systems, {chats} chats, {systems} systems: {listed(found)}")
    for study, habit, careless, crowd in CROWDS:
        print(
            f"{study.yes:.1%} yes, {study.slip:.0%} slips, {study.sources} tasks, "
            f"{study.seats} seats, {crowd} people, {habit.__name__}:",
            concerns(study, habit, careless, crowd, runs // 5),
        )


if __name__ == "__main__":
    main()
