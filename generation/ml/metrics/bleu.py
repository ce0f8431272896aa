"""BLEU by sacrebleu: `sentence_bleu` for a summary, and `corpus_bleu` from summed counts."""

from collections.abc import Sequence
from importlib.metadata import version

from sacrebleu.metrics.bleu import BLEU, MAX_NGRAM_ORDER

from generation.ml.metrics.catalog import Measured, Settings, signature_of

SMOOTHING = "exp"


def measure(
    summaries: Sequence[str], references: Sequence[Sequence[str]], settings: Settings
) -> Measured:
    # Without the effective order, a summary of under four words scores 0 even against itself.
    metric = BLEU(tokenize=settings.tokenizer, smooth_method=SMOOTHING, effective_order=True)
    scores = [metric.sentence_score(*both) for both in zip(summaries, references, strict=True)]
    return Measured(
        # A perfect score comes as 100.00000000000004.
        values=[min(100.0, one.score) for one in scores],
        counts=[[one.sys_len, one.ref_len, *one.counts, *one.totals] for one in scores],
        signature=signature_of(
            "bleu",
            references,
            f"case:mixed|eff:no|tok:{settings.tokenizer}|smooth:{SMOOTHING}",
            f"version:{version('sacrebleu')}|sentence-eff:yes",
        ),
    )


def pooled(counts: list[int]) -> float:
    length, reference_length, *ngrams = counts
    matches, totals = ngrams[:MAX_NGRAM_ORDER], ngrams[MAX_NGRAM_ORDER:]
    return min(100.0, BLEU.compute_bleu(matches, totals, length, reference_length, SMOOTHING).score)
