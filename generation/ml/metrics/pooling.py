"""A whole corpus's score, for the metrics where that is not the mean of its summaries' scores."""

from collections.abc import Sequence

POOLED = ("bleu", "chrf")


def pooled(column: str, summed_counts: Sequence[int]) -> float:
    """From the sum, over any summaries, of their `Measured.counts`."""
    from generation.ml.metrics import bleu, chrf  # here, since sacrebleu takes 6 MB

    pool = {"bleu": bleu.pooled, "chrf": chrf.pooled}[column]
    # Python's own integers, since numpy's are slow one at a time.
    return pool(list(map(int, summed_counts)))
