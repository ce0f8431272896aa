"""The tables, plots and Methods paragraph of a study of preferences."""

from dataclasses import dataclass
from functools import cached_property

from annotation.kinds.preference import findings
from annotation.kinds.preference.results import Contest, Results
from annotation.reports import escaping
from annotation.reports.cells import Cell, Coefficient, Probability, Share
from annotation.reports.interval_plots import IntervalPlot
from annotation.reports.prose import counted
from annotation.reports.tables import ReportTable
from annotation.stats import remarks
from annotation.stats.preferences import Lead

TABLES = ("ranking", "head-to-head", "bias", "agreement")
SIMULATED = "The votes are simulated, so they say nothing about real systems."


@dataclass(frozen=True)
class Section:
    """All that is told of one question."""

    results: Results
    contest: Contest

    @cached_property
    def finding(self) -> findings.Finding:
        return findings.who_won(self.contest)

    @cached_property
    def caveats(self) -> list[str]:
        return list(findings.missing_strengths(self.contest))

    @cached_property
    def plot(self) -> IntervalPlot:
        """Of strengths, unless one is missing or there are two systems, whose rates say more."""
        ranking, names = self.contest.ranking, self.contest.names
        has_strengths = len(names) > 2 and not self.caveats
        figure = self._strength if has_strengths else self._win_rate
        meaning = (
            "A system that is stronger by 1 wins about 73% of its votes against the other."
            if has_strengths
            else "The share of its votes that a system won, with a tie as half a win."
        )
        measure = "Strength" if has_strengths else "Win rate"
        return IntervalPlot(
            f"plot-{self.contest.key}",
            self._title(measure),
            f"{meaning} Lines are 95% intervals {self._allowing}.",
            "System",
            measure,
            [(names[one], figure(one)) for one in ranking.order],
            reference=0 if has_strengths else 0.5,
        )

    @cached_property
    def ranking(self) -> ReportTable:
        ranking = self.contest.ranking
        ranks = {"Rank": ranking.ranks}
        if ranking.ranks_for_these_raters != ranking.ranks:
            ranks["For these raters"] = ranking.ranks_for_these_raters
        rows: list[list[Cell]] = [
            [
                self.contest.names[one],
                *(self._win_rate(one), self._strength(one)),
                *(" to ".join(map(str, dict.fromkeys(own[one]))) for own in ranks.values()),
                *ranking.counts[one],
            ]
            for one in ranking.order
        ]
        note = (
            "A tie is half a win for each. Strengths are Bradley-Terry log strengths, centred on "
            f"0. Brackets hold 95% intervals {self._allowing}, and the ranks are those that no "
            "clear lead rules out."
        )
        columns = ("System", "Win rate", "Strength", *ranks, "Won", "Tied", "Lost")
        name = f"ranking-{self.contest.key}"
        return ReportTable(
            name, self._title("Ranking"), columns, rows, " ".join([note, *self.caveats])
        )

    @cached_property
    def head_to_head(self) -> ReportTable:
        names = self.contest.names
        rows: list[list[Cell]] = [
            [
                f"{names[lead.ahead]} against {names[lead.behind]}",
                *lead.counts,
                Coefficient(lead.difference, 2),
                *(Probability(lead.p_sources), Probability(lead.p)),
                self._verdict(lead),
            ]
            for lead in self.contest.ranking.leads
        ]
        columns = ("Pair", "Won", "Tied", "Lost", "Lead in strength", "p", "p over raters", "Clear")
        note = (
            "The counts are the first system’s, where the two met. The lead also rests on their "
            f"votes against others. p is for these raters on other {self.results.noun}s, and p "
            "over raters is for other raters too. Both have Holm’s correction."
        )
        name = f"head-to-head-{self.contest.key}"
        return ReportTable(name, self._title("Head to head"), columns, rows, note)

    def _verdict(self, lead: Lead) -> str:
        if self.contest.ranking.is_clear(lead):
            return "yes"
        return "for these raters" if lead.holds_for_these_raters else "no"

    def _strength(self, system: int) -> Coefficient:
        return Coefficient(self.contest.ranking.strengths[system], 2, is_best=self._won(system))

    def _win_rate(self, system: int) -> Share:
        return Share(self.contest.ranking.win_rates[system], is_best=self._won(system))

    def _won(self, system: int) -> bool:
        return self.contest.ranking.ranks[system] == (1, 1)

    @property
    def _allowing(self) -> str:
        also = " and raters" if self.contest.ranking.raters > 1 else ""
        return f"that allow for other {self.results.noun}s{also}"

    def _title(self, title: str) -> str:
        is_one = len(self.results.contests) == 1
        return _marked(self.results, title if is_one else f"{title}: {self.contest.label}")


class Report:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.sections = [Section(results, contest) for contest in results.contests]

    @property
    def tables(self) -> list[ReportTable]:
        own = [table for one in self.sections for table in (one.ranking, one.head_to_head)]
        return [table for table in (*own, self.bias, self.agreement) if table]

    @property
    def findings(self) -> list[str]:
        """For the API and the commands, which have no banner for simulated votes."""
        said = [f"{one.contest.label}: {one.finding}" for one in self.sections]
        return [SIMULATED, *said] if said and self.results.is_simulated else said

    def markdown(self) -> str:
        sentences = [*self.findings, *(f"{label}: {said}" for label, said in self.biases)]
        opening = [f"{escaping.markdown(one)}\n" for one in sentences]
        return "\n".join([*opening, *(table.markdown() for table in self.tables)])

    @cached_property
    def size(self) -> str:
        given = self.results.given
        return (
            f"{counted(given['annotator'].nunique(), 'rater')} gave "
            f"{counted(len(given), 'judgement')} on {counted(given['item'].nunique(), 'pair')} "
            f"of summaries of {counted(given['document'].nunique(), self.results.noun)}"
        )

    @cached_property
    def bias(self) -> ReportTable | None:
        contests = self.results.contests
        shares = {
            "The left side": [one.left for one in contests],
            "The longer summary": [one.longer for one in contests],
        }
        rows: list[list[Cell]] = [
            [name, *(cell for bias in own for cell in (Share(bias.share), bias.votes))]
            for name, own in shares.items()
            if any(bias.votes for bias in own)
        ]
        columns = [name for one in contests for name in (one.label, f"Votes ({one.label})")]
        note = (
            "Of the votes that chose a summary, with 95% intervals. Without a bias, a share is "
            "near 50%. Length is counted in words, and pairs of equal length are left out."
        )
        title = _marked(self.results, "Bias towards a side and towards length")
        return ReportTable("bias", title, ("Votes for", *columns), rows, note) if rows else None

    @property
    def knows_sides(self) -> bool:
        return bool((self.results.given["shown_left"] != "").any())

    @cached_property
    def biases(self) -> list[tuple[str, str]]:
        return list(findings.biases(self.results))

    @cached_property
    def agreement(self) -> ReportTable | None:
        each = [contest.agreement for contest in self.results.contests]
        if not any(one.paired_items for one in each):
            return None
        rows: list[list[Cell]] = [
            ["Krippendorff’s α, nominal", *(Coefficient(one.alpha) for one in each)],
            ["Gwet’s AC1", *(Coefficient(one.ac1) for one in each)],
            ["Same answer", *(Share(one.observed) for one in each)],
            ["Pairs", *(one.paired_items // 2 for one in each)],
        ]
        columns = ("Statistic", *(contest.label for contest in self.results.contests))
        note = f"Brackets hold 95% intervals, bootstrapped over {self.results.noun}s."
        title = _marked(self.results, "Agreement between raters")
        return ReportTable("agreement", title, columns, rows, note)

    @cached_property
    def remarks(self) -> list[tuple[str, str, bool]]:
        return remarks.grouped({one.label: one.agreement.remarks for one in self.results.contests})

    def methods(self, design: str = "") -> str:
        """`design` tells how the votes were collected, as far as that is known."""
        results = self.results
        systems = sorted({name for contest in results.contests for name in contest.names})
        has_raters = any(contest.ranking.raters > 1 for contest in results.contests)
        clusters = f"{results.noun} and by rater" if has_raters else results.noun
        equal = results.table["item"][results.table["annotator"] == ""].nunique()
        alphas = [
            f"{Coefficient(one.agreement.alpha, 2)} ({one.label.lower()})"
            for one in results.contests
            if one.agreement.alpha.value is not None
        ]
        sentences = [
            "All votes are simulated." * results.is_simulated,
            f"We compared {len(systems)} systems ({', '.join(systems)}) in pairs: {self.size}.",
            design,
            f"In {counted(equal, 'further pair')} the two texts were equal; each counted as ties, "
            "as many as the other pairs had votes on average."
            if equal
            else "",
            "We fitted Bradley-Terry strengths by maximum likelihood, with a tie as half a win "
            f"for each system. The 95% intervals and the tests use errors clustered by {clusters}, "
            "and Student’s t. Tests of pairs of systems have Holm’s correction within each "
            "question.",
            f"Krippendorff’s nominal α was {', '.join(alphas)}." * bool(alphas),
        ]
        return " ".join(filter(None, sentences))


def _marked(results: Results, title: str) -> str:
    return f"{title} (simulated votes)" if results.is_simulated else title
