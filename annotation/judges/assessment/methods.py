"""A paragraph for a paper, which says how a judge was assessed."""

from annotation.judges.assessment.report import ANNOTATORS, Assessment
from annotation.judges.assessment.verdicts import people
from annotation.kinds.questionnaire import methods as shared
from annotation.models import Assignment
from annotation.reports.cells import Coefficient
from annotation.reports.prose import joined, listed
from annotation.stats.alternative_annotator import MIN_ITEMS, PASS_MARK
from annotation.stats.intervals import RESAMPLES
from annotation.stats.raters import LEVEL
from generation.endpoints.privacy import public_name


def paragraph(found: Assessment) -> str:
    """Empty until there is a verdict."""
    if not found.has_verdict:
        return ""
    campaign, plural, first = found.campaign, found.plural, found.each[0]
    failed, sources = found.answers.failed, campaign.material.plural
    open_seats = campaign.seats.exclude(assignment__state=Assignment.State.SUBMITTED)
    levels = {one.criterion.is_ordered for one in found.each}
    scores = {False: "the share of equal answers", True: "the root mean squared difference"}
    where = {True: " on scales", False: " otherwise"} if len(levels) > 1 else {}
    closeness = listed([scores[one] + where.get(one, "") for one in sorted(levels, reverse=True)])
    results = [
        f"{Coefficient(one.outcome.winning_rate, 2)} and {Coefficient(one.outcome.advantage, 2)} "
        f"for {verdict.label} ({verdict.result.value})"
        for one, verdict in zip(found.each, found.verdicts, strict=True)
    ]
    kappas = [
        f"{Coefficient(kappa.people, 2)} and {Coefficient(kappa.model, 2)} "
        f"for {one.criterion.label}"
        for one in found.each
        if (kappa := one.closeness.kappa).gap.value is not None
    ]
    return joined(
        "The people’s answers are simulated." * campaign.is_simulated,
        f"We gave {public_name(found.judge.use.model)} the study’s guidelines and questions, and "
        f"it answered for {found.answered:,} of {found.items:,} {plural}.",
        f"Its replies for {failed:,} were unusable." * bool(failed),
        found.on_guidelines,
        "It saw each pair in both orders, and we counted a tie unless it gave the same answer in "
        "both." * first.is_pair,
        shared.on_awaited(0 if campaign.is_over else open_seats.count()),
        "We applied the alternative annotator test (Calderon, Reichart and Dror, 2025) with "
        f"ε = {found.epsilon}, the value advised for {ANNOTATORS[found.annotators]}, to the "
        f"{first.closeness.items:,} {plural} that it and at least two people answered.",
        f"Each of the {people(len(first.outcome.rivals))} with at least {MIN_ITEMS} of those was "
        f"left out in turn, and closeness to the others was measured by {closeness}.",
        f"We corrected the one-sided t-tests by the Benjamini-Yekutieli procedure at {LEVEL}, "
        f"{'for each question separately, ' * (len(found.each) > 1)}and took a winning rate of "
        f"{PASS_MARK} or more as a pass. The test treats the {plural} as independent.",
        f"The winning rate and the average advantage probability were {'; '.join(results)}.",
        *(f"On {one.label}: {joined(*one.warnings)}" for one in found.verdicts if one.warnings),
        f"Kappa{', with quadratic weights on scales,' * (True in levels)} between two people and "
        f"between the model and a person was {'; '.join(kappas)}." * bool(kappas),
        f"The 95% intervals come from {RESAMPLES:,} bootstrap resamples of the {sources}, with the "
        "people held fixed."
        * any(one.closeness.kappa.people.low is not None for one in found.each),
    )
