"""A dot and a 95% interval for each system, as templates/reports/interval_plot.svg draws them."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import ClassVar

from annotation.reports import axes
from annotation.reports.axes import RIGHT, WIDTH, Label, Line
from annotation.reports.cells import Cell, Coefficient, Share
from annotation.reports.tables import ReportTable

TOP, MARGIN, INSET = 8, 22, 10
ROW_HEIGHT, LEAST_HEIGHT = 24, 60
NAME_HEIGHT = 12  # added to a row whose name stands above it
WIDEST_NAME = 120  # beside its row


@dataclass(frozen=True)
class IntervalPlot:
    template: ClassVar = "reports/interval_plot.svg"

    name: str
    title: str
    meaning: str
    category: str  # what the rows stand for
    measure: str  # the title of the horizontal axis
    # From the top. Shares are drawn as percentages, and a figure that `is_best` as a diamond.
    rows: Sequence[tuple[str, Coefficient]]
    reference: float | None = None  # a dashed line, as at a strength of 0
    note: str = ""  # under its table

    @property
    def total(self) -> int:
        return sum(figure.estimate.value is not None for _, figure in self.rows)

    @cached_property
    def table(self) -> ReportTable:
        rows: list[list[Cell]] = [list(row) for row in self.rows]
        return ReportTable(self.name, self.title, (self.category, self.measure), rows, self.note)

    @cached_property
    def drawing(self) -> dict[str, object]:
        widest = max(axes.text_width(name) for name, _ in self.rows)
        is_beside = widest <= WIDEST_NAME
        left = MARGIN + (widest + 6 if is_beside else 0)
        step = max(ROW_HEIGHT + (0 if is_beside else NAME_HEIGHT), LEAST_HEIGHT // len(self.rows))
        bottom, ticks = TOP + step * len(self.rows), self._ticks()
        x_of = axes.scale(ticks, left + INSET, WIDTH - RIGHT)
        as_share = isinstance(self.rows[0][1], Share)
        labels: list[Label] = [
            (x_of(tick), bottom + 16, "middle", axes.tick_label(tick, as_share=as_share))
            for tick in ticks
        ]
        whiskers: list[Line] = []
        dots = []
        for at, (name, figure) in enumerate(self.rows):
            y = TOP + (at + 0.5) * step + (0 if is_beside else NAME_HEIGHT / 2)
            if is_beside:
                labels.append((left - 2, y + 4, "end", name))
            else:
                labels.append((left + INSET, y - 9, "start", axes.shortened(name, WIDTH - 40)))
            value, low, high = astuple(figure.estimate)
            if value is not None:
                dots.append((x_of(value), y, figure.is_best, f"{name}: {figure}"))
            if low is not None and high is not None:
                whiskers += axes.whisker([x_of(low), x_of(high)], y)
        references = [] if self.reference is None else [x_of(self.reference)]
        return {
            **axes.axes(left, TOP, bottom, self.measure, self.category),
            "grid": [(x_of(tick), TOP, x_of(tick), bottom) for tick in ticks],
            "references": [(x, TOP, bottom) for x in references],
            **{"labels": labels, "whiskers": whiskers, "dots": dots},
        }

    def _ticks(self) -> list[float]:
        ends = [end for _, figure in self.rows for end in astuple(figure.estimate)]
        known = [end for end in (*ends, self.reference) if end is not None]
        return axes.round_ticks(known, most_steps=4, smallest_power=-6)
