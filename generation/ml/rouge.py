"""ROUGE as the papers report it: rouge-score with stemming, the mean of F1, from 0 to 100."""

from collections.abc import Sequence
from importlib.metadata import version
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer

VARIANTS = ("rouge1", "rouge2", "rougeL")


def signature() -> str:
    return f"rouge|nrefs:1|stem:yes|tok:a-z0-9|mean:f1|rouge-score:{version('rouge-score')}"


def mean_rouge(summaries: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    scorer = RougeScorer(VARIANTS, use_stemmer=True)
    scores = [
        scorer.score(target=reference, prediction=summary)
        for summary, reference in zip(summaries, references, strict=True)
    ]
    return {name: 100 * fmean(score[name].fmeasure for score in scores) for name in VARIANTS}


def is_mostly_unread(text: str) -> bool:
    """Whether rouge-score, which keeps only a-z and 0-9, would drop most of the letters."""
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(not letter.isascii() for letter in letters) > len(letters)
