"""A whole corpus's score, for the metrics where that is not the mean of its summaries' scores."""

from collections.abc import Sequence

from generation.ml.metrics import bleu, chrf

POOLED = {"bleu": bleu.pooled, "chrf": chrf.pooled}


def pooled(column: str, summed_counts: Sequence[int]) -> float:
    """From the sum, over any summaries, of their `Measured.counts`."""
    # Python's own integers, since numpy's are slow one at a time.
    return POOLED[column](list(map(int, summed_counts)))
