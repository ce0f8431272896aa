"""The test's answer on each criterion, and what is missing where it has none."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from math import ceil
from typing import Self

from annotation.judges.assessment.answers import Answers
from annotation.judges.assessment.figures import Figures
from annotation.models import Assignment, Campaign
from annotation.reports.cells import Coefficient
from annotation.reports.prose import counted, joined, listed
from annotation.stats.alternative_annotator import ADVISED_PEOPLE, MIN_ITEMS, passing_constant


class Result(Enum):
    PASSES = "passes"
    FAILS = "does not pass"
    TOO_FEW = "too few answers"


@dataclass(frozen=True)
class Verdict:
    figures: Figures
    result: Result
    reason: str
    warnings: list[str]

    @classmethod
    def of(cls, figures: Figures) -> Self:
        found, warnings = figures.outcome, []
        tested = len(found.rivals)
        if figures.only_answer is not None:
            only = figures.criterion.name_of(figures.only_answer)
            warnings.append(f"Its answer is always “{only}”, so it tells nothing apart.")
        if tested < ADVISED_PEOPLE:
            would = "would pass" if found.passes else "would not pass"
            reason = f"Only {people(tested)} can be tested, and against them it {would}."
            return cls(figures, Result.TOO_FEW, reason if tested else "", warnings)
        reason = f"It is shown to match {found.matched:,} of the {tested:,} people tested."
        if found.passes:
            return cls(figures, Result.PASSES, reason, [*warnings, *_doubts(figures)])
        if found.is_within_reach:
            reason += " It is close enough that more human answers could change this."
        return cls(figures, Result.FAILS, reason, warnings)

    @property
    def label(self) -> str:
        return self.figures.criterion.label

    @property
    def is_doubtful(self) -> bool:
        return self.result is Result.PASSES and bool(self.warnings)


def _doubts(figures: Figures) -> Iterator[str]:
    """Why a pass may prove little."""
    kappa = figures.closeness.kappa.people
    constant = passing_constant(figures.people, figures.model, figures.epsilon)
    if figures.only_answer is None and constant is not None:
        always = figures.criterion.name_of(constant)
        yield f"A judge that always answered “{always}” would pass too."
    if kappa.value is not None and min(kappa.value, kappa.low or kappa.value) <= 0:
        yield (
            "The people’s own agreement is not clearly above chance "
            f"(κ = {Coefficient(kappa.value, 2)}), so they are easy to match."
        )
    if not figures.outcome.passes_over_sources:
        yield "It would not pass if the test allowed for items that share a source."


def headline(name: str, verdicts: list[Verdict]) -> str:
    if verdicts[0].result is Result.TOO_FEW:  # the same for all, as all are answered at once
        return f"There are too few answers to say whether {name} can replace people."
    said = []
    for result, is_doubtful, sentence, on_all in (
        (Result.PASSES, False, "passes the test on {}.", "every question"),
        (Result.PASSES, True, "passes on {}, but with a warning.", "every question"),
        (Result.FAILS, False, "does not pass on {}.", "any question"),
    ):
        own = [v.label for v in verdicts if (v.result, v.is_doubtful) == (result, is_doubtful)]
        if own:
            said.append(sentence.format(on_all if len(own) == len(verdicts) > 1 else listed(own)))
    return f"{name} {' It '.join(said)}"


def shortfall(campaign: Campaign, answers: Answers, needed: int) -> str:
    """What it takes to get a verdict. `needed` is from `answers_needed`."""
    noun, plural = item_words(campaign)
    goal = (
        f"A verdict takes three people who each answered {MIN_ITEMS} {plural} that the judge and "
        "another person answered too."
    )
    if not needed:
        return (
            f"{goal} People have answered enough, but the judge has not answered enough of those."
        )
    largest = int(answers.items.groupby("task").size().max()) if len(answers.items) else 1
    tasks = f", or {counted(ceil(needed / largest), 'whole task')}" if largest > 1 else ""
    return joined(
        goal,
        f"That needs at least {counted(needed, 'more human answer')}, each on one {noun}{tasks}, "
        "and more if the work is spread over more people.",
        *_obstacles(campaign, len(answers.items), largest),
    )


def _obstacles(campaign: Campaign, items: int, largest: int) -> Iterator[str]:
    plural, sources = item_words(campaign)[1], campaign.material.plural
    # Where only two people see each item, three cannot share the same ones.
    fewest = ceil(ADVISED_PEOPLE * MIN_ITEMS / 2) if campaign.overlap == 2 else MIN_ITEMS
    if items < fewest:
        at = f"At an overlap of {campaign.overlap} it" if fewest > MIN_ITEMS else "It"
        yield f"{at} takes {fewest} {plural}, and the campaign has {items}, so add more {sources}."
    if campaign.overlap == 1:
        yield "Each task goes to only one person, so raise the overlap under Settings."
    elif items >= fewest and not (
        campaign.seats.exclude(assignment__state=Assignment.State.SUBMITTED).exists()
    ):
        yield f"Every task has all its answers, so raise the overlap or add more {sources}."
    if campaign.quota is not None and campaign.quota * largest < MIN_ITEMS:
        yield f"The quota of {counted(campaign.quota, 'task')} stops everyone short of {MIN_ITEMS}."
    if campaign.is_over:
        yield "The campaign is closed, so it takes no answers until it is reopened."


def item_words(campaign: Campaign) -> tuple[str, str]:
    return ("pair", "pairs") if campaign.asks_about_pairs else ("summary", "summaries")


def people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"
