"""The tables that `panch agreement` prints."""

from collections.abc import Sequence

from annotation.reports.cells import text_of
from annotation.reports.tables import Cell, Coefficient, ReportTable, Share
from annotation.stats.agreement import Agreement
from panch.management import terminal
from panch.management.agreement_report import Report

MAX_ANNOTATORS_SHOWN = 20  # in a larger crowd, only those with a concern
CONCERNS = {"same_answer": "same answer", "chance": "at chance", "copying": "copying"}


def report_table(report: Report) -> ReportTable:
    named = list(report.criteria.items())
    if len(named) > 1 and report.overall.found.label_shares:
        named.append(("Pooled", report.overall))
    each = [own for _, own in named]
    levels, is_unclear = {own.level for own in each}, any(own.if_ordered for own in each)
    has_yes = all(_is_yes_or_no(own.found) for own in each)
    columns: dict[str, Sequence[Cell]] = {
        "Criterion": [name for name, _ in named],
        "Level": [own.level for own in each if len(levels) > 1],
        "Yes rate": [Share(own.found.yes_rate) for own in each if has_yes],
        "Observed": [Coefficient(own.found.observed) for own in each],
        "Fleiss' kappa": [Coefficient(own.found.fleiss_kappa) for own in each],
        "Alpha": [Coefficient(own.found.alpha) for own in each],
        "Ordinal alpha": [Coefficient(own.ordinal_alpha) for own in each if is_unclear],
        "AC1": [Coefficient(own.found.ac1) for own in each],
        "AC2": [Coefficient(own.found.ac2) for own in each if is_unclear or levels != {"nominal"}],
    }
    shown = {name: cells for name, cells in columns.items() if cells}
    note = f"Alpha is {each[0].level if len(levels) == 1 else 'at the level in its row'}."
    if is_unclear:
        note += " Where the labels are ratings and not categories, read ordinal alpha and AC2."
    return ReportTable(
        name="agreement",
        title="Agreement between annotators",
        columns=list(shown),
        rows=list(zip(*shown.values(), strict=True)),
        note=f"{note} Brackets hold 95% intervals over {report.resampled}, with the annotators "
        "held fixed.",
    )


def as_text(report: Report) -> str:
    table, overall = report_table(report), report.overall.found
    rows: list[Sequence[Cell]] = [table.columns]
    for row in table.rows:  # each interval under its value, so that the table fits a terminal
        rows.append([cell.value if isinstance(cell, Coefficient) else cell for cell in row])
        if any(ends := [cell.interval if isinstance(cell, Coefficient) else "" for cell in row]):
            rows.append(ends)
    parts = [
        f"Items: {report.items:,}   Annotators: {overall.annotators:,}   Votes: {overall.votes:,}",
        aligned(rows),
        _annotators(report),
        f"{table.note}\n{report.signature}",
    ]
    return "\n\n".join(filter(None, parts))


def _is_yes_or_no(found: Agreement) -> bool:
    return [type(label) for label in found.label_shares] == [bool, bool]


def _annotators(report: Report) -> str:
    is_crowd = len(report.profiles) > MAX_ANNOTATORS_SHOWN
    rows: list[Sequence[Cell]] = [
        [
            name,
            own.votes,
            Share(own.agreement),
            Coefficient(own.kappa),
            ", ".join(dict.fromkeys(CONCERNS[concern.code] for concern in own.concerns)),
        ]
        for name, own in report.profiles.items()
        if own.concerns or not is_crowd
    ]
    heading = ["Annotator", "Votes", "Agrees with others", "Kappa", "Concerns"]
    lines = [aligned([heading, *rows])] if rows else []
    if hidden := len(report.profiles) - len(rows):
        lines.append(f"Annotators with no concern, which --json lists: {hidden:,}")
    return "\n".join(lines)


def aligned(rows: Sequence[Sequence[Cell]]) -> str:
    return terminal.table((map(text_of, row) for row in rows), align="left")
