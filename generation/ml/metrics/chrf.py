"""chrF (Popović, 2015), with sacrebleu's n-grams and default settings.

sacrebleu does not expose the counts that a corpus score sums, so they are made here. A test checks
that sentence and corpus scores equal sacrebleu's.
"""

from collections.abc import Sequence
from importlib.metadata import version

from sacrebleu import CHRF, extract_char_ngrams

from generation.ml.metrics.catalog import Measured, signature_of


def measure(summaries: Sequence[str], references: Sequence[Sequence[str]], *_: object) -> Measured:
    counts = [
        max((_counts(summary, reference) for reference in own), key=pooled)
        for summary, own in zip(summaries, references, strict=True)
    ]
    settings = f"case:mixed|eff:yes|nc:{CHRF.CHAR_ORDER}|nw:0|space:no"
    signature = signature_of("chrf", references, settings, f"version:{version('sacrebleu')}")
    return Measured(list(map(pooled, counts)), counts, signature)


def pooled(counts: list[int]) -> float:
    """The F-score of the mean precision and recall, over the n-gram orders that both sides have."""
    precision = recall = orders = 0.0
    for in_summary, in_reference, shared in zip(*(counts[at::3] for at in range(3)), strict=True):
        if in_summary and in_reference:
            precision += shared / in_summary
            recall += shared / in_reference
            orders += 1
    if not precision:
        return 0.0
    precision, recall, weight = precision / orders, recall / orders, int(CHRF.BETA) ** 2
    return 100 * ((1 + weight) * precision * recall / (weight * precision + recall))


def _counts(summary: str, reference: str) -> list[int]:
    """For each order: the n-grams in the summary, in the reference, and in both."""
    counts = []
    for order in range(1, CHRF.CHAR_ORDER + 1):
        ours, theirs = (extract_char_ngrams(text, order) for text in (summary, reference))
        counts += [ours.total() if theirs else 0, theirs.total(), (ours & theirs).total()]
    return counts
