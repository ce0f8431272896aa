"""The results as tables and charts."""

from collections.abc import Mapping
from typing import Any

from annotation.kinds.admissibility.results import Group, OtherVerdicts, Results
from annotation.reports.charts import Bar, Chart
from annotation.reports.heat_maps import HeatMap
from annotation.reports.tables import Cell, Coefficient, ReportTable, Share
from annotation.stats.intervals import MIN_SOURCES
from annotation.stats.remarks import grouped

INTERVALS = "Brackets hold 95% intervals, bootstrapped over sources with the annotators held fixed."


def verdict_rates(found: Results) -> ReportTable:
    groups = {"Majority": found.majority, "Dawid-Skene": found.dawid_skene.group}
    if found.adjudicated:
        groups["With adjudication"] = found.adjudicated.group
    return ReportTable(
        "verdicts",
        "Share of candidates judged yes",
        ("Verdict by", *found.majority.labels.values(), "Decided"),
        [(name, *_cells(group)) for name, group in groups.items()],
        INTERVALS,
    )


def differences(found: Results) -> ReportTable:
    others: dict[str, OtherVerdicts | None] = {
        "Dawid-Skene": found.dawid_skene,
        "Adjudication": found.adjudicated,
    }
    rows: list[list[Cell]] = [
        [f"{name} {verb}", *(counts[outcome] for outcome in found.majority.labels)]
        for name, other in others.items()
        if other
        for verb, counts in (("differs", other.differing), ("settles", other.settled))
        if verb == "differs" or any(counts.values())
    ]
    return ReportTable(
        "differences",
        "Verdicts that are not the majority’s",
        ("Candidates where", *found.majority.labels.values()),
        rows,
    )


def by_length(found: Results) -> dict[str, tuple[Chart, ReportTable]]:
    """By "tokens", if any candidate has a count of them, and by "words"."""
    band = found.words_per_band
    by_words: dict[int | str, Group] = {
        least if band == 1 else f"{least}–{least + band - 1}": group
        for least, group in found.by_words.items()
    }
    by_unit: dict[str, Mapping[Any, Group]] = {"tokens": found.by_tokens, "words": by_words}
    return {unit: _by_length(groups, unit) for unit, groups in by_unit.items() if groups}


def _by_length(groups: Mapping[int | str, Group], unit: str) -> tuple[Chart, ReportTable]:
    name, title = f"by-{unit}", f"by length in {unit}"
    bars = [
        Bar(str(length), group.admissible.decided, share=group.admissible.share)
        for length, group in groups.items()
    ]
    axes = (f"Length in {unit}", "Decided")
    chart = Chart(name, f"Admissible, {title}", "", *axes, bars, True, "Admissible", INTERVALS)
    columns = (unit.capitalize(), *next(iter(groups.values())).labels.values(), "Decided")
    rows = [(length, *_cells(group)) for length, group in groups.items()]
    return chart, ReportTable(name, f"Majority verdicts {title}", columns, rows, INTERVALS)


def agreement(found: Results) -> ReportTable:
    """A column for each question, so that the table fits a phone and a paper's column."""
    each = [found.agreement[question.field] for question in found.questions]
    rows: list[list[Cell]] = [
        ["Yes rate", *(Share(one.yes_rate) for one in each)],
        ["Observed agreement", *(Share(one.observed) for one in each)],
        ["Fleiss’ κ", *(Coefficient(one.fleiss_kappa) for one in each)],
        ["Krippendorff’s α", *(Coefficient(one.alpha) for one in each)],
        ["Gwet’s AC1", *(Coefficient(one.ac1) for one in each)],
        ["Items", *(one.paired_items for one in each)],
    ]
    columns = ("Statistic", *(question.label for question in found.questions))
    return ReportTable("agreement", "Agreement between annotators", columns, rows, INTERVALS)


def remarks(found: Results) -> list[tuple[str, str, bool]]:
    return grouped({q.label: found.agreement[q.field].remarks for q in found.questions})


def heat_map(found: Results, names: Mapping[int, str]) -> HeatMap:
    people, pairs = [names[member] for member in found.pairs.members], found.pairs.pairs
    title = "Agreement between pairs of annotators"
    meaning = (
        "The percentage of answers that two people gave alike, over all three questions. "
        f"A blank pair shares no source, and one in italics fewer than {MIN_SOURCES}."
    )
    note = INTERVALS
    if len(people) < len(found.voters):
        cap = f" Of {len(found.voters):,} annotators, these {len(people)} gave the most votes."
        meaning, note = meaning + cap, note + cap
    columns = ("Annotator", "With", "Sources", "Same answer")
    rows = [(people[p.first], people[p.second], p.sources, Share(p.observed)) for p in pairs]
    cells = {(pair.first, pair.second): pair.observed for pair in pairs}
    table = ReportTable("pairs", title, columns, rows, note)
    return HeatMap("pairs", title, meaning, "Annotator", people, cells, table)


def _cells(group: Group) -> list[Cell]:
    return [
        *(Share(group.counts[outcome].share) for outcome in group.labels),
        group.admissible.decided,
    ]
