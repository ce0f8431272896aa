"""The tables that `panch agreement` prints."""

from collections.abc import Sequence

from annotation.stats.agreement import Agreement
from annotation.stats.intervals import Estimate
from panch.management.agreement_report import Report

MAX_ANNOTATORS_SHOWN = 20  # in a larger crowd, only those with a concern
UNDEFINED = "-"
CONCERNS = {"same_answer": "same answer", "chance": "at chance", "copying": "copying"}


def as_text(report: Report) -> str:
    overall = report.overall
    counts = (
        f"Items: {report.items:,}   Annotators: {overall.annotators:,}   Votes: {overall.votes:,}"
    )
    parts = [counts, _aligned(_criteria(report)), _annotators(report)]
    parts.append(f"95% intervals are in brackets.\n{report.signature}")
    return "\n\n".join(filter(None, parts))


def _named(report: Report) -> list[tuple[str, Agreement]]:
    is_pooled = len(report.criteria) > 1 and report.overall.label_shares
    return [*report.criteria.items(), *([("Pooled", report.overall)] if is_pooled else [])]


def _is_yes_or_no(found: Agreement) -> bool:
    return [type(label) for label in found.label_shares] == [bool, bool]


def _measures(report: Report) -> dict[str, str]:
    """Each column's heading, by its field of Agreement."""
    has_yes = all(map(_is_yes_or_no, report.criteria.values()))
    return {
        **({"yes_rate": "Yes rate"} if has_yes else {}),
        "observed": "Observed",
        "fleiss_kappa": "Fleiss' kappa",
        "alpha": f"Alpha ({report.level})",
        "ac1": "AC1",
        **({} if report.level == "nominal" else {"ac2": "AC2"}),
    }


def _criteria(report: Report) -> list[list[str]]:
    """Each interval stands under its value, so that the table fits a terminal."""
    measures = _measures(report)
    rows = [["Criterion", *measures.values()]]
    for name, found in _named(report):
        estimates = [getattr(found, measure) for measure in measures]
        rows.append([name, *(_number(estimate.value, 3) for estimate in estimates)])
        if any(intervals := [_interval(estimate) for estimate in estimates]):
            rows.append(["", *intervals])
    return rows


def _annotators(report: Report) -> str:
    is_crowd = len(report.profiles) > MAX_ANNOTATORS_SHOWN
    rows = [
        [
            name,
            f"{own.votes:,}",
            f"{_number(own.agreement.value, 3)} {_interval(own.agreement)}".strip(),
            _number(own.kappa, 3),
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


def _number(value: float | None, places: int) -> str:
    return UNDEFINED if value is None else f"{value:z.{places}f}"


def _interval(estimate: Estimate) -> str:
    if estimate.low is None:
        return ""
    return f"[{_number(estimate.low, 2)}, {_number(estimate.high, 2)}]"


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
