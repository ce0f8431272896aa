"""ROUGE as the papers report it: rouge-score with stemming, the mean of F1, from 0 to 100."""

from collections.abc import Sequence
from importlib.metadata import version
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer

VARIANTS = ("rouge1", "rouge2", "rougeL")
_SCORER = RougeScorer(VARIANTS, use_stemmer=True)


def signature(references: int | str = 1) -> str:
    """`references` is how many each summary has, or "var" if that varies."""
    best = "" if references == 1 else "|refs:max"
    library = f"rouge-score:{version('rouge-score')}"
    return f"rouge|nrefs:{references}{best}|stem:yes|tok:a-z0-9|mean:f1|{library}"


def scores(summary: str, references: Sequence[str]) -> list[float]:
    """For each variant, the F1 against the reference that suits the summary best."""
    best = _SCORER.score_multi(targets=references, prediction=summary)
    return [100.0 * best[name].fmeasure for name in VARIANTS]


def mean_rouge(summaries: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    """`references` has a list for each summary."""
    rows = [scores(*both) for both in zip(summaries, references, strict=True)]
    return dict(zip(VARIANTS, map(fmean, zip(*rows, strict=True)), strict=True))


def is_mostly_unread(text: str) -> bool:
    """Whether rouge-score, which keeps only a-z and 0-9, would drop most of the letters."""
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(not letter.isascii() for letter in letters) > len(letters)
