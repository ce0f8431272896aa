"""How often the paired tests call two equal systems different, when raters' tastes vary.

    python -m benchmarks.raters_vary --runs 5000

All ratings are simulated, and the runs are seeded. It fails if a row has over 8% false findings.
"""

import argparse

import numpy as np

from annotation.stats.paired import wilcoxon
from annotation.stats.raters import LEVEL, over_raters
from benchmarks.simulated_votes import RatedPair

STUDIES = [
    RatedPair(100, 2, 2),
    RatedPair(20, 3, 3),
    RatedPair(100, 3, 3),
    RatedPair(1000, 3, 3),
    RatedPair(100, 5, 5),
    RatedPair(500, 5, 5),
    RatedPair(100, 10, 3),
    RatedPair(100, 60, 3),
    RatedPair(300, 30, 1),
    RatedPair(200, 10, 2, skew=2),
    RatedPair(300, 30, 1, skew=1.5),
]
GAP = 0.8  # on the logistic scale
MOST_FALSE = 0.08


def rates(study: RatedPair, gap: float, runs: int) -> tuple[float, float, float]:
    """How often Wilcoxon's test and the test over raters reject, and the interval is right."""
    rng = np.random.default_rng(0)
    studies = [study.differences(gap, rng) for _ in range(runs)]
    truth = np.mean([gaps.mean() for gaps, *_ in studies]) if gap else 0
    outcomes = []
    for gaps, sources, raters in studies:
        plain = wilcoxon(gaps.reshape(study.sources, -1).mean(axis=1))
        found = over_raters(gaps, sources, raters)
        low, high = found.mean.low, found.mean.high
        covers = low is not None and high is not None and low <= truth <= high
        outcomes.append((plain.p < LEVEL, found.p is not None and found.p < LEVEL, covers))
    by_wilcoxon, by_raters, covered = np.mean(outcomes, axis=0)
    return by_wilcoxon, by_raters, covered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5000, help="studies for each figure")
    runs, worst = parser.parse_args().runs, 0.0
    for study in STUDIES:
        by_wilcoxon, by_raters, _ = rates(study, 0, runs)
        _, power, covered = rates(study, GAP, runs)
        worst = max(worst, by_raters)
        print(
            f"{study}: equal systems called different by Wilcoxon {by_wilcoxon:.1%}, over raters "
            f"{by_raters:.1%}; at a gap of {GAP}, power {power:.1%} and coverage {covered:.1%}",
            flush=True,
        )
    raise SystemExit(None if worst <= MOST_FALSE else f"False findings reach {worst:.1%}.")


if __name__ == "__main__":
    main()
