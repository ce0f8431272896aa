"""Plain sentences for figures of agreement that are easy to misread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.stats.ballots import label_name
from annotation.stats.intervals import MIN_SOURCES, Estimate

SKEW_GAP = 0.15  # between Gwet's coefficient and alpha
NEGLIGIBLE_ALPHA = 0.05
SLIGHT_ALPHA = 0.1  # negligible too, if its interval reaches 0
RULED_OUT_ALPHA = 1 / 3
FEW_SOURCES = 20


@dataclass(frozen=True)
class Remark:
    code: str  # chance, skewed, uniform or few_sources
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def on_agreement(
    label_shares: Mapping[Any, Estimate],
    alpha: Estimate,
    gwet: Estimate,
    is_ordered: bool,
    sources: int,
) -> tuple[Remark, ...]:
    found = [_on_coefficients(label_shares, alpha, gwet, is_ordered), _on_sources(sources)]
    return tuple(remark for remark in found if remark)


def grouped(by_question: Mapping[str, Sequence[Remark]]) -> list[tuple[str, str, bool]]:
    """Merge equal remarks into (the questions concerned, the sentence, whether it warns)."""
    about: dict[tuple[str, bool], list[str]] = {}
    for label, own in by_question.items():
        for remark in own:
            about.setdefault((str(remark), remark.code == "chance"), []).append(label)
    return [
        (", ".join(labels) if len(labels) < len(by_question) else "Every question", *said)
        for said, labels in about.items()
    ]


def _on_coefficients(
    label_shares: Mapping[Any, Estimate], alpha: Estimate, gwet: Estimate, is_ordered: bool
) -> Remark | None:
    name = "AC2" if is_ordered else "AC1"
    if alpha.value is None or gwet.value is None:
        return Remark(
            "uniform",
            "All the votes that can be compared are the same, so alpha and kappa are undefined, "
            "and nothing shows whether people could tell the items apart.",
        )
    is_skewed = gwet.value - alpha.value >= SKEW_GAP
    if _is_at_chance(alpha):
        sentence = (
            f"The annotators as a whole are at chance: alpha is {alpha.value:z.2f}, so they agree "
            "no more than people who gave the same mix of answers without reading."
        )
        if is_skewed:
            sentence += f" {name} is {gwet.value:z.2f} only because some answers are so common."
        return Remark("chance", f"{sentence} Do not rely on these labels to tell items apart.")
    if not is_skewed:
        return None
    label = max(label_shares, key=lambda label: label_shares[label].value or 0)
    share = label_shares[label].value
    cause = f"{share:.0%} of the votes are “{label_name(label)}”"
    uses = "how often answers match, and alpha for whether people spot the same rare cases"
    if is_ordered:
        cause = "the votes bunch on one part of the scale"
        uses = "how close people's scores are, and alpha for whether the scores tell items apart"
    return Remark(
        "skewed",
        f"Alpha ({alpha.value:z.2f}) and {name} ({gwet.value:z.2f}) differ because {cause}. Trust "
        f"{name} for {uses}. Report both.",
    )


def _is_at_chance(alpha: Estimate) -> bool:
    """Alpha must be low and its interval narrow. A wide one around 0 only means too few votes."""
    if alpha.value is None or alpha.low is None or alpha.high is None:
        return False
    ceiling = SLIGHT_ALPHA if alpha.low <= 0 else NEGLIGIBLE_ALPHA
    return alpha.value < ceiling and alpha.high < RULED_OUT_ALPHA


def _on_sources(sources: int) -> Remark | None:
    if sources >= FEW_SOURCES:
        return None
    outcome = "the intervals are rough"
    if sources < MIN_SOURCES:
        outcome = f"there are no intervals, which need {MIN_SOURCES}"
    counted = "one source has" if sources == 1 else f"{sources} sources have"
    return Remark("few_sources", f"Only {counted} votes to compare, so {outcome}.")
