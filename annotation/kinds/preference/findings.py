"""Who won, and what else a reader should know, in plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from annotation.kinds.preference.results import Bias, Contest, Results
from annotation.reports.prose import counted, listed
from annotation.stats.intervals import MIN_SOURCES, Estimate
from annotation.stats.preferences import Lead

MOST_NAMED = 6


@dataclass(frozen=True)
class Finding:
    headline: str
    details: list[str]

    def __str__(self) -> str:
        return " ".join([self.headline, *self.details])


def who_won(contest: Contest) -> Finding:
    ranking = contest.ranking
    groups = [[one for one in ranking.order if one in group] for group in ranking.groups]
    found = [_within(contest, group) for group in groups]
    alone = ["With one rater, nothing shows whether others would agree."] * (ranking.raters == 1)
    if len(groups) == 1:
        return Finding(found[0].headline, [*found[0].details, *alone])
    named = "; ".join(_listed(contest, group) for group in groups)
    headline = f"These {len(groups)} groups never met, so they cannot be ranked together: {named}."
    return Finding(headline, [*map(str, found), *alone])


def _within(contest: Contest, group: Sequence[int]) -> Finding:
    ranking, (top, *others) = contest.ranking, group
    name, raters = contest.names[top], f"these {ranking.raters:,} raters"
    leads = {lead.behind: lead for lead in ranking.leads if lead.ahead == top}
    beaten = [one for one, lead in leads.items() if ranking.is_clear(lead)]
    by_these = [o for o, lead in leads.items() if lead.holds_for_these_raters and o not in beaten]
    level = [one for one in others if one not in beaten + by_these]
    details = []
    if not level:
        headline = f"{name} won with {raters}." if by_these else f"{name} won."
    elif len(others) == 1:
        headline = f"Neither won: {_listed(contest, group)} cannot be told apart."
    else:
        headline = (
            f"No system won outright: {name} comes first, but cannot be told apart from "
            f"{_listed(contest, level, 'or')}."
        )
    if len(others) == 1:
        won, tied, lost = ranking.counts[top]
        details.append(
            f"The votes were {won:,} for {name}, {lost:,} for {contest.names[others[0]]}, "
            f"and {counted(tied, 'tie')}."
        )
    if beaten:
        reach = f", and that holds beyond {raters}" if ranking.raters > 1 else ""
        details.append(f"The lead of {name} over {_listed(contest, beaten)} is clear{reach}.")
    if by_these:
        details.append(
            f"{raters.capitalize()} prefer {name} to {_listed(contest, by_these)}, but other "
            "raters might not."
        )
    if len(others) == 1 and level:
        details.append(_room_left(contest, top))
    if len(others) > 1:
        details.append(_among(contest, [one for one in ranking.leads if one.ahead in others]))
    return Finding(headline, list(filter(None, details)))


def _room_left(contest: Contest, top: int) -> str:
    """Finding no difference does not show that there is none."""
    rate, raters = contest.ranking.win_rates[top], contest.ranking.raters
    if rate.low is None or rate.high is None:
        return f"An interval needs votes on {MIN_SOURCES} sources."
    alone = f"The gap is within chance even for these {raters:,} raters alone. " * (raters > 1)
    return (
        f"{alone}The true win rate of {contest.names[top]} may lie anywhere from "
        f"{rate.low:.0%} to {rate.high:.0%}."
    )


def _among(contest: Contest, leads: Sequence[Lead]) -> str:
    clear = list(filter(contest.ranking.is_clear, leads))
    if not clear:
        if any(lead.holds_for_these_raters for lead in leads):
            return "Among the others, no lead is sure to hold for other raters."
        return "The others cannot be told apart from each other." if leads else ""
    if len(clear) > MOST_NAMED:
        return f"Among the others, {len(clear):,} of {len(leads):,} pairs have a clear winner."
    said = [
        f"{contest.names[ahead]} is clearly ahead of "
        + _listed(contest, [lead.behind for lead in clear if lead.ahead == ahead])
        for ahead in dict.fromkeys(lead.ahead for lead in clear)
    ]
    return f"Among the others, {'; '.join(said)}."


def missing_strengths(contest: Contest) -> Iterator[str]:
    """Why some systems have no strength."""
    ranking = contest.ranking
    lacking = [one for one in ranking.order if ranking.strengths[one].value is None]
    unbeaten = [one for one in lacking if not any(ranking.counts[one][1:])]
    winless = [one for one in lacking if not any(ranking.counts[one][:2])]
    for systems, verb in ((unbeaten, "won"), (winless, "lost")):
        if systems:
            has = pluralize(len(systems), "it has,they have")
            yield f"{_listed(contest, systems)} {verb} every vote, so {has} no finite strength."
    if len(ranking.groups) > 1 and len(lacking) == len(contest.names):
        yield "Groups that never met share no scale, so there are win rates and no strengths."
    elif rest := [one for one in lacking if one not in unbeaten + winless]:
        yield (
            f"No finite strength can be given for {_listed(contest, rest)}, since all votes "
            "between some of the systems went one way. The win rates still hold."
        )


def biases(results: Results) -> Iterator[tuple[str, str]]:
    """Each question's label, with a sentence on a bias whose interval leaves out a half."""
    for contest in results.contests:
        if said := _favoured(contest.left, "left side", "right side"):
            yield contest.label, f"{said} {_on_sides(contest)}"
        if said := _favoured(contest.longer, "longer summary", "shorter summary"):
            yield (
                contest.label,
                f"{said} The votes cannot tell whether length is the cause, or only goes with "
                "the better summary.",
            )


def _on_sides(contest: Contest) -> str:
    if not contest.lopsided:
        return "That adds noise, but the systems were shown about equally often on each side."
    name, share = contest.lopsided
    return (
        f"However, {name} was on the left in {share:.0%} of its votes, so a liking for a side "
        "cannot be told from a liking for a system."
    )


def _favoured(bias: Bias, one: str, other: str) -> str:
    if not (leaning := _leaning(bias.share) or _leaning(bias.for_these_raters)):
        return ""
    share = bias.share.value or 0
    got = f"which got {share if leaning > 0 else 1 - share:.0%} of the votes that chose a summary"
    who, reach = ("The", "") if _leaning(bias.share) else ("These", " Other raters might not.")
    return f"{who} raters favour the {one if leaning > 0 else other}, {got}.{reach}"


def _leaning(share: Estimate) -> int:
    if share.low is None or share.high is None:
        return 0
    return (share.low > 0.5) - (share.high < 0.5)


def _listed(contest: Contest, systems: Sequence[int], last_word: str = "and") -> str:
    return listed([contest.names[one] for one in systems], most=MOST_NAMED, last_word=last_word)
