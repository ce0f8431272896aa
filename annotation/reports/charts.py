"""Bar charts: their numbers, and where each mark goes in templates/reports/chart.svg."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from annotation.reports.axes import (
    LETTER_WIDTH,
    RIGHT,
    WIDTH,
    Label,
    Line,
    axes,
    round_step,
    whisker,
)
from annotation.reports.cells import Share, text_of
from annotation.reports.tables import ReportTable
from annotation.stats.intervals import Estimate

TOP, LABEL_GAP = 8, 8
ROW_HEIGHT, COLUMN_HEIGHT = 28, 140
LEFT_OF_ROWS, LEFT_OF_COLUMNS = 138, 62
MAX_TICKS = 3
PERCENT_TICKS = range(0, 101, 25)


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    tone: str = ""  # a class by which a stylesheet can colour it
    axis_label: str = ""  # where the label is too long to stand under a column
    share: Estimate | None = None  # left out, it is the bar's part of the chart's total
    key: str = ""  # an id for the caller's own use


@dataclass(frozen=True)
class Chart:
    template: ClassVar = "reports/chart.svg"

    name: str
    title: str
    meaning: str
    category: str  # what the bars stand for
    unit: str  # what they count
    bars: list[Bar]
    as_columns: bool = False  # otherwise as rows
    share_of: str = ""  # names the bars' shares, to draw those and their intervals, not the counts
    note: str = ""  # under its table

    @property
    def total(self) -> int:
        return sum(bar.count for bar in self.bars)

    @cached_property
    def table(self) -> ReportTable:
        total = self.total
        rows = [
            (bar.label, bar.count, Share(bar.share or (bar.count / total if total else None)))
            for bar in self.bars
        ]
        columns = (self.category, self.unit, self.share_of or "Share")
        return ReportTable(self.name, self.title, columns, rows, self.note)

    @cached_property
    def ticks(self) -> range:
        """Round numbers from 0 to at least the highest bar."""
        if self.share_of:
            return PERCENT_TICKS
        highest = max([1, *(bar.count for bar in self.bars)])
        step = int(round_step(highest, most_steps=MAX_TICKS, smallest_power=0))
        return range(0, highest + step, step)

    @cached_property
    def drawing(self) -> dict[str, object]:
        left = LEFT_OF_COLUMNS if self.as_columns else LEFT_OF_ROWS
        bottom = TOP + (COLUMN_HEIGHT if self.as_columns else ROW_HEIGHT * len(self.bars))
        measure = f"{self.share_of} (%)" if self.share_of else self.unit
        across, down = (self.category, measure) if self.as_columns else (measure, self.category)
        draw = self._columns if self.as_columns else self._rows
        return axes(left, TOP, bottom, across, down) | draw(left, WIDTH - RIGHT, bottom)

    def _rows(self, left: int, right: int, bottom: int) -> dict[str, object]:
        scale = (right - left) / self.ticks[-1]
        bars, grid = [], []
        labels: list[Label] = []
        whiskers: list[Line] = []
        for at, bar in enumerate(self.bars):
            y = TOP + (at + 0.5) * ROW_HEIGHT
            bars.append((left, y - 9, self._size(bar) * scale, 18, bar.tone, self._hint(bar)))
            labels.append((left - 6, y + 4, "end", bar.axis_label or bar.label))
            whiskers += whisker([left + end * scale for end in self._ends(bar)], y)
        for tick in self.ticks:
            x = left + tick * scale
            grid.append((x, TOP, x, bottom))
            labels.append((x, bottom + 16, "middle", self._tick_label(tick)))
        return {"bars": bars, "labels": labels, "grid": grid, "whiskers": whiskers}

    def _columns(self, left: int, right: int, bottom: int) -> dict[str, object]:
        scale, width = COLUMN_HEIGHT / self.ticks[-1], (right - left) / len(self.bars)
        longest = max(len(bar.axis_label or bar.label) for bar in self.bars)
        every = math.ceil((longest * LETTER_WIDTH + LABEL_GAP) / width)
        bars, grid = [], []
        labels: list[Label] = []
        whiskers: list[Line] = []
        for at, bar in enumerate(self.bars):
            x, height = left + (at + 0.5) * width, self._size(bar) * scale
            corner = (x - width * 0.42, bottom - height)
            bars.append((*corner, width * 0.84, height, bar.tone, self._hint(bar)))
            if at % every == 0 and x + longest * LETTER_WIDTH / 2 <= WIDTH:
                labels.append((x, bottom + 16, "middle", bar.axis_label or bar.label))
            lying = whisker([bottom - end * scale for end in self._ends(bar)], x)
            whiskers += [(x1, y1, x2, y2) for y1, x1, y2, x2 in lying]
        for tick in self.ticks:
            y = bottom - tick * scale
            grid.append((left, y, right, y))
            labels.append((left - 6, y + 4, "end", self._tick_label(tick)))
        return {"bars": bars, "labels": labels, "grid": grid, "whiskers": whiskers}

    def _size(self, bar: Bar) -> float:
        return 100 * (bar.share.value or 0) if self.share_of and bar.share else bar.count

    def _ends(self, bar: Bar) -> list[float]:
        ends = (bar.share.low, bar.share.high) if self.share_of and bar.share else ()
        return [100 * end for end in ends if end is not None]

    def _hint(self, bar: Bar) -> str:
        return f"{bar.label}: {text_of(Share(bar.share) if self.share_of else bar.count)}"

    def _tick_label(self, tick: int) -> str:
        return f"{tick // 1000:,}k" if tick and self.ticks.step >= 5000 else f"{tick:,}"
