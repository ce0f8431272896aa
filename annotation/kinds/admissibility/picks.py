"""How often each selector's pick was judged yes, which is the first paper's Table 8."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from annotation.deferred import pd
from annotation.kinds.admissibility.reports import INTERVALS
from annotation.kinds.admissibility.results import SEED
from annotation.kinds.admissibility.verdict_table import OVERALL, Tallied
from annotation.reports.tables import Cell, ReportTable, Share
from annotation.stats.intervals import shares


class Picks:
    def __init__(
        self,
        candidates: pd.DataFrame,
        picks: dict[str, list[int]],
        tallied: Tallied | None,
        own_selector: str,
        warning: str = "",
    ) -> None:
        """`candidates` are by id, with `document`, `position`, `length` and outside `admissible`.

        They also have the verdicts table's `asked_words`, `source_cut` and `own_was_fitted_to_it`.
        `picks` has the candidates that each selector picked, by its name. `own_selector` names the
        runs' own. `warning` goes in the note of each table.
        """
        sizes = {
            "L = {:.0f}": candidates["length"],
            "Asked for {:.0f} words": candidates["asked_words"],
            "Candidate {:.0f}": candidates["position"] + 1,
        }
        name, size = next((name, own) for name, own in sizes.items() if own.notna().all())
        self.size_name = name.format
        self.candidates, self.picks, self.tallied = candidates.assign(size=size), picks, tallied
        self.own_selector, self.warning = own_selector, warning

    def sources_marked(self, column: str) -> int:
        return int(self.candidates.loc[self.candidates[column].eq(True), "document"].nunique())

    @cached_property
    def fair_picks(self) -> dict[str, list[int]]:
        """Without the own selector's from sources that it was fitted to, which would flatter it."""
        fitted = set(self.candidates.index[self.candidates["own_was_fitted_to_it"].eq(True)])
        kept = {
            name: [id for id in ids if name != self.own_selector or id not in fitted]
            for name, ids in self.picks.items()
        }
        return {name: ids for name, ids in kept.items() if ids}

    def with_caveats(self, note: str) -> str:
        fitted = self.own_selector in self.picks and self.sources_marked("own_was_fitted_to_it")
        if fitted:
            note += (
                f" “{self.own_selector}” is not scored on sources that it was fitted to: "
                f"{fitted:,}."
            )
        if cut := self.sources_marked("source_cut"):
            note += f" Sources that a selector read only in part, at its token limit: {cut:,}."
        return f"{note} {self.warning}".rstrip()

    @cached_property
    def votes(self) -> pd.DataFrame | None:
        """The majorities, for each row of `candidates`."""
        if self.tallied is None or self.tallied.votes.empty:
            return None
        return self.tallied.majority.reindex(self.candidates.index)

    @cached_property
    def verdict_tables(self) -> list[ReportTable]:
        kinds = (
            ("selectors", "Picks judged yes", self.votes),
            ("outside", "Picks admissible by outside verdicts", self.candidates[["admissible"]]),
        )
        return [
            self._verdict_table(name, title, verdicts)
            for name, title, verdicts in kinds
            if verdicts is not None and verdicts["admissible"].notna().any()
        ]

    def _verdict_table(self, name: str, title: str, verdicts: pd.DataFrame) -> ReportTable:
        source, size = self.candidates["document"], self.candidates["size"]
        best_size = best_fixed(size, verdicts["admissible"])
        groups = {
            "Average": verdicts,
            **{name: verdicts[verdicts.index.isin(ids)] for name, ids in self.fair_picks.items()},
            f"Best fixed length ({self.size_name(best_size)})": verdicts[size == best_size],
        }
        tallies = {label: rows.groupby(source) for label, rows in groups.items()}
        tallies["Oracle"] = verdicts.groupby(source).max().groupby(level=0)
        rows: list[list[Cell]] = []
        for label, by_source in tallies.items():
            yes, decided = by_source.sum(), by_source.count()
            yes, decided = (counts[decided.any(axis=1)] for counts in (yes, decided))
            found = shares(yes.to_numpy(), decided.to_numpy(), seed=SEED)
            rows.append([label, *map(Share, found), int((decided["admissible"] > 0).sum())])
        note = (
            f"{INTERVALS} The best fixed length is chosen on these same verdicts, which favours "
            "it. The oracle takes a yes wherever a source has one."
        )
        labels = self.tallied.labels if self.tallied else OVERALL
        columns = ("Selector", *(labels[outcome] for outcome in verdicts.columns), "Sources")
        return ReportTable(name, title, columns, rows, self.with_caveats(note))


def best_fixed(sizes: pd.Series, admissible: pd.Series) -> float:
    """The size with the highest admissible share, among sizes at least half as common as any."""
    by_size = admissible.groupby(sizes).agg(["mean", "count"])
    common = by_size[by_size["count"] * 2 >= by_size["count"].max()]
    return float(np.asarray(common.index)[common["mean"].argmax()])
