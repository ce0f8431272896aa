"""The measured lengths of candidates that an endpoint wrote, which seldom are those asked for."""

from __future__ import annotations

from annotation.deferred import pd
from annotation.reports.prose import listed

MAX_BANDS = 12
WIDTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


def band_width(candidates: pd.DataFrame) -> int:
    """How many lengths in words share a row of the results, so that the rows stay few."""
    if candidates["asked_words"].isna().all():
        return 1
    fits = (n for n in WIDTHS if (candidates["words"] // n).nunique() <= MAX_BANDS)
    return next(fits, WIDTHS[-1])


def against_asked(candidates: pd.DataFrame) -> str:
    """A sentence, or nothing if no length was asked for in words."""
    medians = candidates.groupby("asked_words")["words"].median()
    if medians.empty:
        return ""
    asked, written = (
        listed([f"{n:g}" for n in own], most=None) for own in (medians.index, medians)
    )
    return f"Asked for {asked} words, the language model wrote a median of {written}."
