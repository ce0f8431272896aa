"""The tables of code-mixing statistics, for the page and for releases."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotation.kinds.translation.analysis import figures
from annotation.kinds.translation.analysis.figures import INTERVALS, Described, estimate
from annotation.reports.tables import Cell, Coefficient, Link, ReportTable, Share
from corpora.codemix.draft_groups import CONTROL, DRAFTED, FREE
from corpora.codemix.report import describe

BY_TRANSLATOR = ("cmi", "c_avg", "c_c", "i_index", "m_index")


def measures(described: Described, part: str) -> ReportTable:
    rows = [(one.name, one.value) for one in figures.measures(described, part).values()]
    return ReportTable(
        "code-mixing", f"Code-mixing of {part}", ("Measure", "Value"), rows, INTERVALS
    )


def words(described: Described, part: str) -> ReportTable:
    rows = [
        (
            name,
            Coefficient(estimate(described, key, described["words_per_turn"][side]), 2),
            described["vocabulary"][side],
        )
        for name, side, key in (
            ("English source", "source", "source_words"),
            ("Translation", "translation", "translated_words"),
        )
    ]
    return ReportTable(
        "words",
        "Words",
        ("Side", f"Words per {figures.UNITS[part]}", "Vocabulary"),
        rows,
        INTERVALS,
    )


def spellings(described: Described) -> ReportTable:
    rows = [
        (
            variant["word"],
            variant["count"],
            ", ".join(f"{one['text']} ({one['count']:,})" for one in variant["spellings"]),
        )
        for variant in described["spelling_variants"]
    ]
    return ReportTable("spellings", "Spelling variants", ("Word", "Uses", "Spellings"), rows)


def by_translator(translators: Iterable[tuple[Link | str, Described]], part: str) -> ReportTable:
    rows: list[list[Cell]] = []
    for name, described in translators:
        size, share = described["utterances"], _mixed_share(described)
        measured = figures.measures(described, part)
        rows.append([name, size, share, *(measured[key].value for key in BY_TRANSLATOR)])
    names = [name for key, name, *_ in figures.MEASURES if key in BY_TRANSLATOR]
    columns = ("Translator", part.capitalize(), "Mixed", *names)
    return ReportTable(
        "translators", f"Code-mixing of {part} by translator", columns, rows, INTERVALS
    )


def by_initial_text(groups: Mapping[str, Described], part: str) -> ReportTable | None:
    """Compare edited machine translations with free ones, if there are any of the first."""
    if DRAFTED not in groups:
        return None
    shown = {DRAFTED: groups[DRAFTED], FREE: groups.get(FREE) or describe({})}
    if CONTROL in groups and groups[CONTROL]["conversations"] < shown[FREE]["conversations"]:
        shown[CONTROL] = groups[CONTROL]
    columns = list(shown.values())
    measured = [figures.measures(described, part).values() for described in columns]
    rows: list[list[Cell]] = [["Translations", *(one["conversations"] for one in columns)]]
    if part == "turns":
        rows.append(["Turns", *(one["utterances"] for one in columns)])
    rows.append(["Mixed", *map(_mixed_share, columns)])
    rows += [[row[0].name, *(one.value for one in row)] for row in zip(*measured, strict=True)]
    title = f"Code-mixing of {part}, drafted by a model and written freely"
    return ReportTable("drafted", title, ("Measure", *map(str.capitalize, shown)), rows, INTERVALS)


def _mixed_share(described: Described) -> Share:
    size, mixed = described["utterances"], described["turn_classes"]["mixed"]
    return Share(estimate(described, "classes:mixed", mixed / size if size else None))


def translated_twice(agreement: Mapping[str, Any]) -> dict[str, Any]:
    rows = [
        (pair["chat"], Coefficient(pair["chrf"], 1), Coefficient(pair["c_u_gap"], 2))
        for pair in agreement["furthest_apart"]
    ]
    title = "Pairs of translations that are furthest apart"
    return {
        "chrf": Coefficient(estimate(agreement, "chrf", agreement["chrf"]), 1),
        "c_u_gap": Coefficient(estimate(agreement, "c_u_gap", agreement["c_u_gap"]), 2),
        "furthest": ReportTable("furthest-apart", title, ("Chat", "chrF", "Gap in C_u"), rows),
    }
