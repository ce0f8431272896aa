"""All that the page and the API say of one judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.judges.assessment import biases, rankings, verdicts
from annotation.judges.assessment.answers import TIE, Answers
from annotation.judges.assessment.figures import Figures
from annotation.judges.assessment.verdicts import Result, Verdict
from annotation.models import Judge
from annotation.reports.cells import Cell, Coefficient, Difference, Probability, Share
from annotation.reports.interval_plots import IntervalPlot
from annotation.reports.prose import joined
from annotation.reports.tables import ReportTable
from annotation.stats import alternative_annotator as alt
from annotation.stats.intervals import MIN_SOURCES
from corpora.errors import Refusal

# The smallest handicap, so that nobody gets a pass by leaving the choice alone.
DEFAULT_ANNOTATORS = "crowd"
ANNOTATORS = {"crowd": "crowd workers", "skilled": "skilled annotators", "experts": "experts"}


@dataclass(frozen=True)
class Disagreement:
    task: int
    document: str
    texts: list[str]  # the summary, or a pair's A and B
    systems: list[str]  # that wrote them, if any did
    people: str
    judge: str


@dataclass(frozen=True)
class Finding:
    """What is said of one criterion."""

    verdict: Verdict
    biases: list[str]
    ranking: str
    systems: ReportTable | None
    disagreements: list[Disagreement]


class Assessment:
    def __init__(self, judge: Judge, annotators: str = DEFAULT_ANNOTATORS) -> None:
        self.judge, self.campaign, self.annotators = judge, judge.campaign, annotators
        if not judge.is_current:
            raise Refusal(
                f"{judge.name} answered questions that the campaign no longer asks, so it cannot "
                "be compared with the people."
            )
        if not self.campaign.criteria:
            raise Refusal("These questions ask only for comments, so there is nothing to compare.")
        self.epsilon, self.answers = alt.EPSILONS[annotators], Answers.of(judge)
        self.noun, self.plural = verdicts.item_words(self.campaign)
        self.items, self.answered = len(self.answers.items), len(self.answers.labels)
        self.each = [Figures(one, self.answers, self.epsilon) for one in self.campaign.criteria]
        self.verdicts = list(map(Verdict.of, self.each))

    @property
    def headline(self) -> str:
        return verdicts.headline(self.judge.name, self.verdicts)

    @cached_property
    def answers_needed(self) -> int:
        return alt.answers_needed(self.each[0].people)

    @property
    def has_verdict(self) -> bool:
        return self.verdicts[0].result is not Result.TOO_FEW

    @cached_property
    def shortfall(self) -> str:
        if self.has_verdict:
            return ""
        return verdicts.shortfall(self.campaign, self.answers, self.answers_needed)

    @property
    def coverage(self) -> str:
        """Empty if the judge has answered everything."""
        if self.answered == self.items:
            return ""
        failed, waiting = self.answers.failed, self.items - self.answered - self.answers.failed
        return joined(
            f"The judge has answered {self.answered:,} of {self.items:,} {self.plural}, and every "
            "figure leaves out the others.",
            f"It gave no usable answer on {failed:,}, and may do worse on those." if failed else "",
            f"It has yet to be asked about {waiting:,}, so this may change." if waiting else "",
        )

    @property
    def on_guidelines(self) -> str:
        own, in_force = self.judge.guideline_version, self.campaign.guideline_version
        said = f"The judge read version {own} of the guidelines, and the latest is {in_force}."
        return said if own != in_force else ""

    @cached_property
    def test_table(self) -> ReportTable | None:
        rows: list[Sequence[Cell]] = [
            [
                *(one.label, one.result.value.capitalize(), len(found.rivals)),
                *(Coefficient(found.winning_rate, 2), Coefficient(found.advantage, 2)),
            ]
            for one in self.verdicts
            if (found := one.figures.outcome).rivals
        ]
        columns = ("Question", "Result", "People", "Winning rate", "Advantage")
        untested = len(self.each[0].outcome.untested)
        note = joined(
            f"ε is {self.epsilon}. The winning rate is the share of the people tested whom the "
            f"judge is shown to match, and it passes at {alt.PASS_MARK}. The advantage is how "
            "often it is at least as close to the other people as the one left out.",
            f"Not tested, for having fewer than {alt.MIN_ITEMS} shared {self.plural}: "
            f"{verdicts.people(untested)}." * bool(untested),
        )
        title = "The alternative annotator test"
        return ReportTable("judge-test", title, columns, rows, note) if rows else None

    @cached_property
    def people_table(self) -> ReportTable | None:
        """Under pseudonyms, since the table is made to be copied."""
        names = dict(self.campaign.members.values_list("pk", "pseudonym"))
        rows: list[Sequence[Cell]] = [
            [
                *(one.criterion.label, names[rival.annotator], rival.items),
                *(Share(rival.own_share), Share(rival.model_share), Probability(rival.p)),
                "Yes" if rival.is_matched else "No",
            ]
            for one in self.each
            for rival in one.outcome.rivals
        ]
        columns = (
            "Question",
            "Left out",
            self.plural.capitalize(),
            "Person",
            "Judge",
            "p",
            "Matched",
        )
        note = (
            "How often each was at least as close to the remaining people as the other. p is "
            "corrected by Benjamini and Yekutieli’s method, and matches at 0.05 or less."
        )
        return (
            ReportTable("judge-people", "Person by person", columns, rows, note) if rows else None
        )

    @cached_property
    def agreement_table(self) -> ReportTable | None:
        if not (items := self.each[0].closeness.items):
            return None
        rows: list[Sequence[Cell]] = [
            [
                one.criterion.label,
                *(Coefficient(kappa.people, 2), Coefficient(kappa.model, 2)),
                *(Difference(kappa.gap, 2), Share(same.people), Share(same.model)),
            ]
            for one in self.each
            for _, same, kappa in [one.closeness]
        ]
        is_paired = self.each[0].closeness.same.people.value is not None
        return ReportTable(
            "judge-agreement",
            "The judge’s agreement with people, and theirs with each other",
            (
                *("Question", "κ, two people", "κ, judge and person", "Difference"),
                *("Same answer, two people", "Same answer, judge and person"),
            ),
            rows,
            f"On the {items:,} {self.plural if items > 1 else self.noun} that the judge and "
            f"{'two or more people' if is_paired else 'one person'} answered. Brackets hold 95% "
            f"intervals over {self.campaign.material.plural}, with the people held fixed.",
        )

    @cached_property
    def plot(self) -> IntervalPlot | None:
        rows = [(one.criterion.label, Difference(one.closeness.kappa.gap, 2)) for one in self.each]
        plot = IntervalPlot(
            "judge-agreement",
            "Agreement, against people’s own",
            "At the dashed line, the judge agrees with a person as well as another person does.",
            "Question",
            "Judge’s κ − people’s κ",
            rows,
            reference=0,
        )
        return plot if any(gap.interval for _, gap in rows) else None

    @property
    def can_show_bias(self) -> bool:
        """Whether enough sources have answers from both for an interval."""
        first = self.each[0]
        return len(set(first.people.sources[first.model >= 0])) >= MIN_SOURCES

    @cached_property
    def bias_tables(self) -> list[ReportTable]:
        makers = (biases.leniency_table, biases.length_table, biases.position_table)
        return [table for make in makers if (table := make(self.each))]

    @cached_property
    def findings(self) -> list[Finding]:
        material = self.campaign.material
        return [
            Finding(
                verdict,
                list(biases.sentences(one)),
                rankings.sentence(one, one.ranking, material) if one.ranking else "",
                rankings.table(one, one.ranking, material, number) if one.ranking else None,
                [self._disagreement(one, item) for item in one.differing],
            )
            for number, verdict in enumerate(self.verdicts, start=1)
            for one in [verdict.figures]
        ]

    @property
    def tables(self) -> list[ReportTable]:
        own = (self.test_table, self.people_table, self.agreement_table, *self.bias_tables)
        return [table for table in (*own, *(one.systems for one in self.findings)) if table]

    def _disagreement(self, figures: Figures, item: int) -> Disagreement:
        own = self.answers.summaries[self.answers.summaries["item"] == item]
        own = own[(own.index == item) | own["is_b"]].sort_values("is_b")
        name_of, votes = figures.criterion.name_of, sorted(figures.votes.loc[item].tolist())
        label = int(figures.labels[item])
        judge = name_of(label)
        if (orders := self.answers.orders) and label == TIE:
            first, second = (name_of(one[figures.criterion.field][item]) for one in orders)
            judge += f" ({first}, and {second} when swapped)" * (first != second)
        tally = [f"{name_of(vote)} × {count}" for vote, count in Counter(votes).most_common()]
        return Disagreement(
            int(own["task"][item]),
            own["source"][item],
            own["text"].tolist(),
            own["system"].dropna().tolist(),
            ", ".join(map(name_of, votes) if figures.criterion.is_ordered else tally),
            judge,
        )
