"""Bar charts of counts: their numbers, and where each mark goes in templates/codemix/chart.svg."""

import math
from dataclasses import dataclass
from functools import cached_property

WIDTH = 340  # in CSS pixels, about a phone's, so that the type is never scaled far
RIGHT, TOP, BELOW = 18, 8, 42
ROW_HEIGHT, COLUMN_HEIGHT = 28, 140
LEFT_OF_ROWS, LEFT_OF_COLUMNS = 138, 62
MAX_TICKS = 3
MAX_COLUMN_LABELS = 8

Label = tuple[float, float, str, str]  # x, y, anchor, text


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    language: str = ""  # which colours it
    axis_label: str = ""  # where the label is too long to stand under a column


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    meaning: str
    category: str
    unit: str
    bars: list[Bar]
    is_histogram: bool = False  # drawn as columns; otherwise as rows

    @property
    def total(self) -> int:
        return sum(bar.count for bar in self.bars)

    @property
    def rows(self) -> list[tuple[str, int, float | None]]:
        total = self.total
        return [(bar.label, bar.count, bar.count / total if total else None) for bar in self.bars]

    @property
    def ticks(self) -> range:
        """Round numbers from 0 to at least the highest count."""
        highest = max([1, *(bar.count for bar in self.bars)])
        steps = (factor * 10**power for power in range(20) for factor in (1, 2, 5))
        step = next(step for step in steps if step * MAX_TICKS >= highest)
        return range(0, highest + step, step)

    @cached_property
    def drawing(self) -> dict[str, object]:
        left = LEFT_OF_COLUMNS if self.is_histogram else LEFT_OF_ROWS
        bottom = TOP + (COLUMN_HEIGHT if self.is_histogram else ROW_HEIGHT * len(self.bars))
        right = WIDTH - RIGHT
        across, down = (self.category, self.unit)[:: 1 if self.is_histogram else -1]
        draw = self._columns if self.is_histogram else self._rows
        return {
            "width": WIDTH,
            "height": bottom + BELOW,
            "across": {"text": across, "x": (left + right) / 2, "y": bottom + BELOW - 6},
            "down": {"text": down, "x": -(TOP + bottom) / 2, "y": 12},
            **draw(left, right, bottom),
        }

    def _rows(self, left: int, right: int, bottom: int) -> dict[str, object]:
        scale = (right - left) / self.ticks[-1]
        bars, grid = [], []
        labels: list[Label] = []
        for at, bar in enumerate(self.bars):
            y = TOP + at * ROW_HEIGHT
            bars.append((left, y + 5, bar.count * scale, ROW_HEIGHT - 10, bar))
            labels.append((left - 6, y + ROW_HEIGHT / 2 + 4, "end", bar.label))
        for tick in self.ticks:
            x = left + tick * scale
            grid.append((x, TOP, x, bottom))
            labels.append((x, bottom + 16, "middle", self._tick_label(tick)))
        return {"bars": bars, "labels": labels, "grid": grid}

    def _columns(self, left: int, right: int, bottom: int) -> dict[str, object]:
        scale, width = COLUMN_HEIGHT / self.ticks[-1], (right - left) / len(self.bars)
        every = math.ceil(len(self.bars) / MAX_COLUMN_LABELS)
        bars, grid = [], []
        labels: list[Label] = []
        for at, bar in enumerate(self.bars):
            x, height = left + at * width, bar.count * scale
            bars.append((x + width * 0.08, bottom - height, width * 0.84, height, bar))
            if at % every == 0:
                labels.append((x + width / 2, bottom + 16, "middle", bar.axis_label or bar.label))
        for tick in self.ticks:
            y = bottom - tick * scale
            grid.append((left, y, right, y))
            labels.append((left - 6, y + 4, "end", self._tick_label(tick)))
        return {"bars": bars, "labels": labels, "grid": grid}

    def _tick_label(self, tick: int) -> str:
        return f"{tick // 1000:,}k" if tick and self.ticks.step >= 5000 else f"{tick:,}"
