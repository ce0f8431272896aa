"""chrF by sacrebleu. Its counts have no public door, so a test holds these to `corpus_chrf`."""

from collections.abc import Sequence
from importlib.metadata import version

from sacrebleu.metrics.chrf import CHRF

from generation.ml.metrics.catalog import Measured, signature_of

_CHRF = CHRF()


def measure(summaries: Sequence[str], references: Sequence[Sequence[str]]) -> Measured:
    counts = [
        _CHRF._extract_corpus_statistics([summary], [[text] for text in own])[0]
        for summary, own in zip(summaries, references, strict=True)
    ]
    signature = signature_of(
        "chrf",
        references,
        f"case:mixed|eff:yes|nc:{_CHRF.char_order}|nw:{_CHRF.word_order}|space:no",
        f"version:{version('sacrebleu')}",
    )
    return Measured(list(map(pooled, counts)), counts, signature)


def pooled(counts: list[int]) -> float:
    return _CHRF._compute_f_score(counts)
