"""The first paper's comparisons of selectors: its Table 8, its Table 6 and its Figure 2."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from django.db.models import Avg, Max, QuerySet

from annotation.deferred import pd
from annotation.kinds.admissibility import fitted_sets
from annotation.kinds.admissibility.picks import Picks
from annotation.kinds.admissibility.results import SEED
from annotation.kinds.admissibility.verdict_table import VerdictTable
from annotation.models import Campaign
from annotation.reports.lines import LineChart, Series
from annotation.reports.tables import Cell, Coefficient, ReportTable
from annotation.stats.intervals import means
from corpora.models import Corpus
from generation.models import READY, Candidate, CandidateSet, Run, Selection

ROUGE = dict(zip(Candidate.ROUGE, ("ROUGE-1", "ROUGE-2", "ROUGE-L"), strict=True))
INTERVALS = "Brackets hold 95% intervals, bootstrapped over sources with the models held fixed."


class Comparison(Picks):
    """Compares selectors on some candidate sets, and by a campaign's verdicts if given them."""

    def __init__(self, sets: QuerySet[CandidateSet], tallied: VerdictTable | None = None) -> None:
        self.sets = sets
        columns = ["pk", "candidate_set", "position", "length", "asked_words", "admissible", *ROUGE]
        rows = Candidate.objects.filter(candidate_set__in=sets).values_list(
            *columns, "candidate_set__document__external_id", "candidate_set__source_cut"
        )
        found = pd.DataFrame(list(rows), columns=[*columns, "document", "source_cut"])
        found["own_was_fitted_to_it"] = found["candidate_set"].isin(fitted_sets.among(sets))
        found = found.astype(dict.fromkeys(columns, float)).sort_values(columns[1:3])
        names = sorted({run.selector_name for run in self._runs if run.selector})
        own = f"Best quality, by {', '.join(names)}"
        found = found.set_index(found["pk"].astype(int))
        # How many of the sources the generator was trained on.
        self.trained_on = len(fitted_sets.trained_on(sets, "model"))
        super().__init__(found, self._picks(own), tallied, own, self._warning())

    @classmethod
    def of_campaign(cls, campaign: Campaign, tallied: VerdictTable | None = None) -> Comparison:
        return cls(sets_of(campaign), tallied or VerdictTable(campaign))

    @classmethod
    def of_corpus(cls, corpus: Corpus) -> Comparison:
        by_document = CandidateSet.objects.filter(READY, run__corpus=corpus).values("document")
        newest = by_document.annotate(newest=Max("pk")).values("newest")
        return cls(CandidateSet.objects.filter(pk__in=newest))

    def report_table(self, name: str) -> ReportTable | None:
        """None if there is no data for it. Without votes, "selectors" is the same as "outside"."""
        if name == "rouge":
            return self.rouge_table
        if name == "beams":
            return self.beam_chart.table if self.beam_chart else None
        return next((one for one in self.verdict_tables if name in ("selectors", one.name)), None)

    @property
    def has_endpoint(self) -> bool:
        return self._runs.exclude(endpoint_use=None).exists()

    def _warning(self) -> str:
        if not self.trained_on:
            return ""
        return (
            f"The generator was trained on {self.trained_on:,} of the {self.sets.count():,} "
            "sources, which flatters its results."
        )

    def _picks(self, own: str) -> dict[str, list[int]]:
        rows = Selection.objects.filter(candidate_set__in=self.sets)
        by: defaultdict[str, list[int]] = defaultdict(list)
        for selector, candidate in rows.values_list("by", "candidate"):
            by[selector].append(candidate)
        names = {**dict(Selection.By.choices), Selection.By.OWN: own}
        return {str(name): by[selector] for selector, name in names.items() if selector in by}

    @cached_property
    def rouge_table(self) -> ReportTable | None:
        scored = self.candidates.dropna(subset=list(ROUGE))
        if scored.empty:
            return None
        groups = {
            **{self.size_name(own["size"].iloc[0]): own for _, own in scored.groupby("size")},
            "Average": scored,
            **{label: scored[scored.index.isin(ids)] for label, ids in self.fair_picks.items()},
        }
        by_source = {
            n: own.groupby("candidate_set")[list(ROUGE)].mean() for n, own in groups.items()
        }
        by_source["Oracle"] = scored.groupby("candidate_set")[list(ROUGE)].max()
        rows: list[list[Cell]] = [
            [label, *(Coefficient(mean, 2) for mean in means(own.to_numpy(), seed=SEED)), len(own)]
            for label, own in by_source.items()
            if len(own)
        ]
        note = self.with_caveats(
            f"F1 against each source’s best reference, with stemming, by rouge-score. {INTERVALS} "
            "The oracle takes each source's best score in each column."
        )
        columns = ("Summary", *ROUGE.values(), "Sources")
        return ReportTable("rouge", "ROUGE by length and by selector", columns, rows, note)

    @cached_property
    def beam_chart(self) -> LineChart | None:
        """Charts the corpus's runs that differ from the newest run only in their beam size."""
        run = self._runs.exclude(revision="").last()
        if run is None:
            return None
        settings = ("corpus", "revision", "lengths", "fast", "search")
        alike = {name: getattr(run, name) for name in settings}
        newest = dict(Run.objects.filter(**alike).order_by("pk").values_list("beam", "pk"))
        if len(newest) < 2:
            return None
        scored = CandidateSet.objects.filter(
            run__in=newest.values(), document__in=self.sets.values("document")
        ).annotate(mean=Avg("candidates__rouge2"))
        rows = list(scored.exclude(mean=None).values_list("document", "run__beam", "mean"))
        long = pd.DataFrame(rows, columns=["document", "beam", "mean"])
        wide = long.pivot(index="document", columns="beam", values="mean").dropna()
        if wide.empty or len(wide.columns) < 2:
            return None
        points = dict(zip(map(int, wide.columns), means(wide.to_numpy(), seed=SEED), strict=True))
        meaning = f"The mean over all lengths, on the {len(wide):,} sources that every run has."
        series = [Series("ROUGE-2", points)]
        title, note = "ROUGE-2 by beam size", f"{meaning} {INTERVALS} {self.warning}".rstrip()
        return LineChart("beams", title, meaning, "Beam size", "ROUGE-2", series, note)

    @cached_property
    def _runs(self) -> QuerySet[Run]:
        return Run.objects.filter(pk__in=self.sets.values("run")).order_by("pk")


def sets_of(campaign: Campaign) -> QuerySet[CandidateSet]:
    return CandidateSet.objects.filter(pk__in=campaign.study_tasks.values("candidate_set"))
