"""Line charts: their numbers, and where each mark goes in templates/reports/lines.svg."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from annotation.reports.axes import RIGHT, WIDTH, axes, round_ticks, scale
from annotation.reports.charts import COLUMN_HEIGHT, LEFT_OF_COLUMNS
from annotation.reports.tables import Coefficient, ReportTable
from annotation.stats.intervals import Estimate
from generation.ml.training.curves import Curve

TOP, INSET, MAX_TICKS = 26, 10, 5
MAX_DOTS, LOSS_POINTS = 12, 40


@dataclass(frozen=True)
class Series:
    label: str
    points: dict[int, Estimate]


@dataclass(frozen=True)
class LineChart:
    template: ClassVar = "reports/lines.svg"

    name: str
    title: str
    meaning: str
    across: str
    down: str
    series: Sequence[Series]  # one or two; the second is dashed
    note: str = ""

    @property
    def total(self) -> int:
        return sum(len(one.points) for one in self.series)

    @cached_property
    def xs(self) -> list[int]:
        return sorted({x for one in self.series for x in one.points})

    @cached_property
    def table(self) -> ReportTable:
        rows = [[x, *(Coefficient(one.points.get(x), 2) for one in self.series)] for x in self.xs]
        columns = (self.across, *(one.label for one in self.series))
        return ReportTable(self.name, self.title, columns, rows, self.note)  # type: ignore[arg-type]

    @cached_property
    def drawing(self) -> dict[str, object]:
        left, right, bottom = LEFT_OF_COLUMNS, WIDTH - RIGHT, TOP + COLUMN_HEIGHT
        ends = [n for s in self.series for p in s.points.values() for n in vars(p).values()]
        y_ticks = _ticks([end for end in ends if end is not None])
        x_ticks = self.xs if len(self.xs) <= MAX_TICKS + 1 else _ticks([0, self.xs[-1]])
        x_of = scale(x_ticks, left + INSET, right - INSET)
        y_of = scale(y_ticks, bottom, TOP)
        return {
            **axes(left, TOP, bottom, self.across, self.down),
            "grid": [(left, y_of(tick), right, y_of(tick)) for tick in y_ticks],
            "labels": [
                *((left - 6, y_of(tick) + 4, "end", f"{tick:,g}") for tick in y_ticks),
                *((x_of(tick), bottom + 16, "middle", f"{tick:,.0f}") for tick in x_ticks),
            ],
            "lines": [
                {
                    "label": one.label,
                    "key": left + 130 * place,
                    "points": [(x_of(x), y_of(p.value or 0)) for x, p in one.points.items()],
                    "is_dotted": len(one.points) <= MAX_DOTS,
                }
                for place, one in enumerate(self.series)
            ],
            "whiskers": [
                (x_of(x), y_of(point.low), x_of(x), y_of(point.high))
                for one in self.series
                for x, point in one.points.items()
                if point.low is not None and point.high is not None
            ],
        }


def loss_chart(curve: Curve) -> LineChart:
    lines = {"Training": curve.smoothed(LOSS_POINTS), "Held out": curve.held_out}
    series = [
        Series(label, {step: Estimate(loss) for step, loss in points})
        for label, points in lines.items()
        if points
    ]
    meaning = "Lower is better. If the held-out loss rises, the model is memorising its pairs."
    return LineChart("loss", "Loss", meaning, "Step", "Loss", series)


def _ticks(values: Sequence[float]) -> list[float]:
    return round_ticks(values, most_steps=MAX_TICKS - 1, smallest_power=-2)
