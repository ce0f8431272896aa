"""A share for each pair of people, as the triangle that templates/reports/heat_map.svg draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from annotation.reports.axes import text_width
from annotation.reports.cells import Share
from annotation.reports.tables import ReportTable
from annotation.stats.intervals import Estimate

CELL_WIDTH, CELL_HEIGHT = 32, 24
MARGIN, BELOW, NUMBER_WIDTH = 20, 62, 26
LEAST_WIDTH = 300  # the legend needs this much
LONGEST_NAME = 18
PALEST, DARKEST = 0.05, 0.45  # opacities under which the numbers still read, light or dark


@dataclass(frozen=True)
class HeatMap:
    template: ClassVar = "reports/heat_map.svg"

    name: str
    title: str
    meaning: str
    category: str  # what the rows and the columns stand for
    names: Sequence[str]
    cells: Mapping[tuple[int, int], Estimate]  # by indexes into `names`, the lower one first
    table: ReportTable

    @property
    def total(self) -> int:
        return len(self.cells)

    @cached_property
    def shaded(self) -> tuple[float, float] | None:
        """The range of the shaded shares. One without an interval has too little data to shade."""
        firm = [cell.value or 0 for cell in self.cells.values() if cell.low is not None]
        return (min(firm), max(firm)) if firm else None

    @cached_property
    def drawing(self) -> dict[str, object]:
        names = [_shortened(name) for name in self.names]
        left = MARGIN + max(text_width(name) + len(name) for name in names) + NUMBER_WIDTH
        right, bottom = left + len(names) * CELL_WIDTH, len(names) * CELL_HEIGHT
        return {
            "width": max(right, LEAST_WIDTH),
            "height": bottom + BELOW,
            "cell": {"width": CELL_WIDTH - 1, "height": CELL_HEIGHT - 1},
            "rows": [
                (left - NUMBER_WIDTH, left - 6, row * CELL_HEIGHT + 16, name)
                for row, name in enumerate(names)
            ],
            "columns": [
                (left + column * CELL_WIDTH + CELL_WIDTH // 2, bottom + 14)
                for column in range(len(names) - 1)
            ],
            "cells": [
                (
                    *(left + column * CELL_WIDTH, row * CELL_HEIGHT, self._shade(share)),
                    f"{100 * (share.value or 0):.0f}",
                    f"{self.names[column]} and {self.names[row]}: {Share(share)}",
                )
                for (column, row), share in self.cells.items()
            ],
            "across": {"x": (left + right - CELL_WIDTH) // 2, "y": bottom + 32},
            "down": {"x": -max(bottom, 3 * CELL_HEIGHT) // 2, "y": 12},
            "key": {"y": bottom + BELOW - 18, "ends": self._key()},
        }

    def _shade(self, share: Estimate) -> str:
        if share.low is None or not self.shaded:
            return ""
        lowest, highest = self.shaded
        place = ((share.value or 0) - lowest) / (highest - lowest) if highest > lowest else 1
        return f"{PALEST + place * (DARKEST - PALEST):.2f}"

    def _key(self) -> list[tuple[int, str, str]]:
        ends = zip((MARGIN, MARGIN + 130), (PALEST, DARKEST), self.shaded or (), strict=False)
        return [(x, str(shade), f"{end:.0%} the same") for x, shade, end in ends]


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
