"""The paired tests as releases of format 1 published them, so that those can still be checked.

Their Wilcoxon test took the normal approximation even when few chats differed, and it decided
"Significant" for ratings with the raters held fixed. Nothing else may use these tables.
"""

from collections.abc import Iterator, Sequence

from annotation.kinds.rating import pair_tests
from annotation.kinds.rating.measures import SUM, Measure
from annotation.kinds.rating.tables import Tables
from annotation.releases.publication import Correction
from annotation.reports.cells import Probability, text_of
from annotation.reports.tables import Cell, Coefficient, ReportTable
from annotation.stats.ballots import Floats
from annotation.stats.intervals import means
from annotation.stats.paired import PLACES, holm

COLUMNS = ("Systems", "Mean difference", "Chats", "W", "p", "Holm’s p", "Significant")


def as_published(
    found: Tables, statistics: list[ReportTable]
) -> tuple[list[ReportTable], list[Correction]]:
    systems = list(found.systems.values())
    tables = [
        _tests(pairs, measure)
        for measure in [*found.criteria, *found.metrics]
        if (pairs := list(pair_tests.pairs(systems, measure)))
    ]
    old = {table.name: table for table in tables}
    both = [(old[now.name], now) for now in statistics if now.name in old]
    corrections = [one for then, now in both for one in _corrections(then, now)]
    return [old.get(now.name, now) for now in statistics], corrections


def _corrections(then: ReportTable, now: ReportTable) -> Iterator[Correction]:
    for old_row, new_row in zip(then.rows, now.rows, strict=True):
        old = dict(zip(then.columns, old_row, strict=True))
        new = dict(zip(now.columns, new_row, strict=True))
        changed = [name for name in old if _old_digits(new[name]) != text_of(old[name])]
        # Readers took a significant pair's first system for the better one.
        favoured = new["Favours"]
        is_turned = old["Significant"] == new["Significant"] == "Yes" and not (
            favoured is None or str(new["Systems"]).startswith(f"{favoured} − ")
        )
        if changed or is_turned:
            shown = {*changed, "Significant", "p over raters", *["Favours"] * is_turned}
            published, corrected = (
                ", ".join(f"{name} {text_of(cell)}" for name, cell in row.items() if name in shown)
                for row in (old, new)
            )
            yield (
                is_turned or old["Significant"] != new["Significant"],
                f"{then.name} / {old['Systems']}. Published: {published}. Corrected: {corrected}.",
            )


def _old_digits(cell: Cell) -> str:
    """Formatted as in format 1, so that more decimal places do not count as a change."""
    if isinstance(cell, Coefficient) and not isinstance(cell, Probability):
        return str(Coefficient(cell.number, cell.places))
    return text_of(cell)


def _tests(pairs: Sequence[pair_tests.Pair], measure: Measure) -> ReportTable:
    tests = [_wilcoxon(pair.gaps) for pair in pairs]
    rows: list[list[Cell]] = [
        [
            *(pair.name, Coefficient(means(pair.gaps[:, None])[0], measure.places), len(pair.gaps)),
            *(Coefficient(statistic, 1), Probability(p), Probability(adjusted)),
            "Yes" if adjusted < 0.05 else "No",
        ]
        for pair, (statistic, p), adjusted in zip(
            pairs, tests, holm([p for _, p in tests]), strict=True
        )
    ]
    subject = "the four ratings’ sum" if measure.key == SUM else measure.label
    return ReportTable(f"tests-{measure.key}", f"Paired Wilcoxon tests of {subject}", COLUMNS, rows)


def _wilcoxon(gaps: Floats) -> tuple[float, float]:
    from scipy import stats  # here, since it would add half a second to every start

    if not (rounded := gaps.round(PLACES)).any():
        return 0.0, 1.0
    found = stats.wilcoxon(rounded)
    return float(found.statistic), float(found.pvalue)
