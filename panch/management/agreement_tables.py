"""The tables that `panch agreement` prints."""

import re
from collections.abc import Sequence

from annotation.exhibits.cells import text_of
from annotation.exhibits.tables import Cell, Coefficient, Exhibit, Share
from annotation.stats.agreement import Agreement
from panch.management.agreement_report import Report

MAX_ANNOTATORS_SHOWN = 20  # in a larger crowd, only those with a concern
CONCERNS = {"same_answer": "same answer", "chance": "at chance", "copying": "copying"}
CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # in a name, they would steer the terminal


def exhibit(report: Report) -> Exhibit:
    named = list(report.criteria.items())
    if len(named) > 1 and report.overall.label_shares:
        named.append(("Pooled", report.overall))
    has_yes = all(_is_yes_or_no(found) for _, found in named)
    rows = [_cells(found, report.level, has_yes=has_yes) for _, found in named]
    return Exhibit(
        name="agreement",
        title="Agreement between annotators",
        columns=["Criterion", *rows[0]],
        rows=[[name, *row.values()] for (name, _), row in zip(named, rows, strict=True)],
        note=f"Alpha is {report.level}. Brackets hold 95% intervals over {report.resampled}.",
    )


def as_text(report: Report) -> str:
    table, overall = exhibit(report), report.overall
    rows: list[Sequence[Cell]] = [table.columns]
    for row in table.rows:  # each interval under its value, so that the table fits a terminal
        rows.append([cell.value if isinstance(cell, Coefficient) else cell for cell in row])
        if any(ends := [cell.interval if isinstance(cell, Coefficient) else "" for cell in row]):
            rows.append(ends)
    parts = [
        f"Items: {report.items:,}   Annotators: {overall.annotators:,}   Votes: {overall.votes:,}",
        _aligned(rows),
        _annotators(report),
        f"{table.note}\n{report.signature}",
    ]
    return "\n\n".join(filter(None, parts))


def _is_yes_or_no(found: Agreement) -> bool:
    return [type(label) for label in found.label_shares] == [bool, bool]


def _cells(found: Agreement, level: str, *, has_yes: bool) -> dict[str, Cell]:
    return {
        **({"Yes rate": Share(found.yes_rate)} if has_yes else {}),
        "Observed": Coefficient(found.observed),
        "Fleiss' kappa": Coefficient(found.fleiss_kappa),
        "Alpha": Coefficient(found.alpha),
        "AC1": Coefficient(found.ac1),
        **({} if level == "nominal" else {"AC2": Coefficient(found.ac2)}),
    }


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
    lines = [_aligned([heading, *rows])] if rows else []
    if hidden := len(report.profiles) - len(rows):
        lines.append(f"Annotators with no concern, which --json lists: {hidden:,}")
    return "\n".join(lines)


def _aligned(rows: Sequence[Sequence[Cell]]) -> str:
    texts = [[CONTROL_CODES.sub(" ", text_of(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)
