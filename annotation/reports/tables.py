"""A table of results, and the same table as LaTeX, Markdown and CSV."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property

from annotation.reports import escaping
from annotation.reports.cells import (
    Cell,
    Coefficient,
    Difference,
    Link,
    Probability,
    Share,
    places_to_show,
    text_of,
)
from annotation.stats.intervals import Estimate
from corpora.formats.writing import csv_line

__all__ = ["Cell", "Coefficient", "Link", "ReportTable", "Share"]

CSV_PLACES = 6
PAGE_WIDTH = 100  # in characters of small type
LATEX_BOLD, MARKDOWN_BOLD = r"\textbf{{{}}}", "**{}**"


@dataclass(frozen=True)
class ReportTable:
    name: str  # a slug, which labels the LaTeX table
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]  # the first cell of each names the row
    note: str = ""

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it is right-aligned. The rows' names never are."""
        return [False, *self._columns_with(lambda cell: isinstance(cell, int | Coefficient))[1:]]

    def latex(self) -> str:
        texts = list(self._texts(escaping.latex, LATEX_BOLD))
        if max(len("  ".join(row)) for row in texts[1:] or texts) > PAGE_WIDTH:
            texts[1:] = [line for row in self.rows for line in _with_intervals_below(row)]
        head, *body = (" & ".join(row) + r" \\" for row in texts)
        alignment = "".join("r" if is_numeric else "l" for is_numeric in self.numeric)
        caption = f"{self.title}. {self.note}" if self.note else self.title
        lines = [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            r"\centering\small",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{escaping.latex(caption)}}}",
            rf"\label{{tab:{self.name}}}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def markdown(self) -> str:
        head, *body = self._texts(escaping.markdown, MARKDOWN_BOLD)
        rule = ["--:" if is_numeric else ":--" for is_numeric in self.numeric]
        table = "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))
        note = f"\n{escaping.markdown(self.note)}\n" if self.note else ""
        return f"**{escaping.markdown(self.title)}**\n\n{table}{note}"

    def csv(self) -> str:
        """Shares run from 0 to 1, and each end of an interval has a column of its own."""
        ranged = self._columns_with(
            lambda cell: isinstance(cell, Coefficient) and isinstance(cell.number, Estimate)
        )
        head = [
            f"{column}{end}"
            for column, has_ends in zip(self.columns, ranged, strict=True)
            for end in (("", " low", " high") if has_ends else ("",))
        ]
        body = (
            [
                field
                for cell, has_ends in zip(row, ranged, strict=True)
                for field in _fields(cell)[: 3 if has_ends else 1]
            ]
            for row in self.rows
        )
        return csv_line(head) + "".join(map(csv_line, body))

    def plain(self) -> dict[str, dict[str, object]]:
        """For JSON: each row's cells by column. Shares run from 0 to 1."""

        def field(cell: Cell) -> object:
            fields = dict(zip(("value", "low", "high"), _fields(cell), strict=True))
            return fields if isinstance(cell, Coefficient) else fields["value"]

        return {
            str(name): dict(zip(self.columns[1:], map(field, cells), strict=True))
            for name, *cells in self.rows
        }

    def _columns_with(self, test: Callable[[Cell], bool]) -> list[bool]:
        return [any(test(row[at]) for row in self.rows) for at in range(len(self.columns))]

    def _texts(self, escape: Callable[[str], str], bold: str) -> Iterator[list[str]]:
        for row in (self.columns, *self.rows):
            yield [_written(cell, escape, bold) for cell in row]


def _written(cell: Cell, escape: Callable[[str], str], bold: str) -> str:
    if isinstance(cell, Coefficient) and cell.is_best:
        return f"{bold.format(escape(cell.value))} {escape(cell.interval)}".rstrip()
    return escape(text_of(cell))


def _with_intervals_below(row: Sequence[Cell]) -> Iterator[list[str]]:
    values = [replace(c, number=c.estimate.value) if isinstance(c, Coefficient) else c for c in row]
    yield [_written(value, escaping.latex, LATEX_BOLD) for value in values]
    intervals = [cell.interval if isinstance(cell, Coefficient) else "" for cell in row]
    if any(intervals):
        yield [one and rf"{{\scriptsize {escaping.latex(one)}}}" for one in intervals]


def _fields(cell: Cell) -> list[object]:
    if isinstance(cell, Probability):
        return [cell.estimate.value, None, None]
    if isinstance(cell, Difference):
        return [
            end and round(end, places_to_show(end, CSV_PLACES)) for end in astuple(cell.estimate)
        ]
    if isinstance(cell, Coefficient):
        return [None if end is None else round(end, CSV_PLACES) for end in astuple(cell.estimate)]
    return [cell.text if isinstance(cell, Link) else cell, None, None]
