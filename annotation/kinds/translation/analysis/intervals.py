"""95% intervals for the code-mixing statistics, by a bootstrap over chats."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from annotation.deferred import pd
from annotation.stats.ballots import Floats
from annotation.stats.intervals import Estimate, of_sums, shares
from corpora.codemix.measures import from_sums

# A chat's id, and the sums of one translation of it.
Rows = Sequence[tuple[str, Mapping[str, float]]]
Intervals = dict[str, list[float]]  # low and high, for the statistics that have them

UNCHARTED = "spans"
NO_WIDTH = 1e-5


def of_chats(rows: Rows) -> Intervals:
    """For each measure, and for each bar as a share of its chart."""
    table = by_chat(rows)
    found = of_measures(from_sums, table)
    charts = {name.partition(":")[0] for name in table.columns if ":" in name} - {UNCHARTED}
    for chart in sorted(charts):
        counts = table.filter(regex=f"^{chart}:")
        found |= _ends(list(counts.columns), shares(counts, counts.sum(axis=1)))
    return found


def of_measures(
    measures: Callable[[Mapping[str, Floats]], Mapping[str, Floats]], table: pd.DataFrame
) -> Intervals:
    if table.empty:
        return {}
    names: list[str] = []

    def statistics(totals: Floats) -> Floats:
        measured = measures(dict(zip(table.columns, totals.T, strict=True)))
        names[:] = measured
        return np.column_stack(list(measured.values()))

    return _ends(names, of_sums(statistics, table.to_numpy()))


def by_chat(rows: Rows) -> pd.DataFrame:
    """Two translations of a chat are not independent, so they are drawn together."""
    table = pd.DataFrame([own for _, own in rows], index=[chat for chat, _ in rows], dtype=float)
    return table.groupby(level=0).sum()


def _ends(names: Sequence[str], estimates: Sequence[Estimate]) -> Intervals:
    """An interval of no width is dropped: it means that the chats are alike, not certainty."""
    return {
        name: [one.low, one.high]
        for name, one in zip(names, estimates, strict=True)
        if one.low is not None and one.high is not None and one.high - one.low > NO_WIDTH
    }
