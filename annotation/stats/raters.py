"""Whether one system is rated above another, treating the raters as a sample too.

People differ in which system they like, so a test over sources alone mistakes the taste of a few
raters for a property of the systems. See docs/reference/comparison.md.
"""

from dataclasses import dataclass

import numpy as np

from annotation.stats.ballots import Codes, Floats, sum_by
from annotation.stats.intervals import MIN_SOURCES, Estimate
from annotation.stats.paired import least_p

LEVEL = 0.05
LARGEST_SHARE = 1 - 1e-6  # of one cluster, so that a lone one divides nothing by zero


@dataclass(frozen=True)
class RatedDifference:
    mean: Estimate
    p: float | None  # None with one rater, whose taste cannot be told from a difference
    raters: int


def over_raters(
    differences: Floats, sources: Codes, raters: Codes, *, widest: float = np.inf
) -> RatedDifference:
    """Each entry is one rater's difference between the two systems on one source.

    `widest` is the largest difference that the scale allows, at which the interval ends.
    """
    from scipy import special  # here, since it would slow every start

    sources, raters = (np.unique(ids, return_inverse=True)[1] for ids in (sources, raters))
    panels, people = np.bincount(sources), int(raters.max()) + 1
    # Every source has equal weight, however many rated it, as in the table of mean ratings.
    weights = 1 / (len(panels) * panels[sources])
    mean = round(float(weights @ differences), 12)
    if people < 2:
        return RatedDifference(Estimate(mean), None, people)
    # If few sources differ, all by one step, the variance is tiny and the t-test overconfident.
    floor = least_p(sum_by(sources, differences, len(panels)))
    if len(panels) < 2:
        return RatedDifference(Estimate(mean), floor, people)
    error, freedom = standard_error(weights * (differences - mean), weights, sources, raters)
    t = abs(mean) / error if error else np.inf if mean else 0
    p = max(2 * float(special.stdtr(freedom, -t)), floor)
    if len(panels) < MIN_SOURCES:
        return RatedDifference(Estimate(mean), p, people)
    half = error * float(special.stdtrit(freedom, 1 - LEVEL / 2))
    # The interval holds 0 whenever the test cannot rule it out.
    ends = [max(mean - half, -widest), min(mean + half, widest), mean if p < LEVEL else 0.0]
    return RatedDifference(Estimate(mean, min(ends), max(ends)), p, people)


def standard_error(
    residuals: Floats, weights: Floats, sources: Codes, raters: Codes
) -> tuple[float, float]:
    """Clustered both ways, with Satterthwaite's degrees of freedom."""
    by_source, source_freedom = clustered(residuals, weights, sources)
    by_rater, rater_freedom = clustered(residuals, weights, raters)
    unclustered, _ = clustered(residuals, weights, np.arange(len(weights)))
    # By chance, raters can vary less than noise alone predicts. That must neither shrink the
    # error nor add degrees of freedom.
    by_rater = max(by_rater, unclustered)
    variance = by_source + by_rater - unclustered
    if not variance:
        return 0, 1
    freedom = variance**2 / (by_source**2 / source_freedom + by_rater**2 / rater_freedom)
    return variance**0.5, max(freedom, rater_freedom, 1)


def clustered(residuals: Floats, weights: Floats, clusters: Codes) -> tuple[float, float]:
    """The mean's variance and its degrees of freedom.

    For G equal clusters these are the usual G / (G - 1) times the sum of squares, and G - 1.
    Using each cluster's share keeps the error rate right when a few raters do most of the work.
    """
    shares = np.minimum(np.bincount(clusters, weights), LARGEST_SHARE)
    variance = (np.bincount(clusters, residuals) ** 2 / (1 - shares)).sum()
    return float(variance), float(1 / (shares @ shares) - 1)
