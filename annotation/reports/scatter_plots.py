"""One measure against another, as templates/reports/scatter_plot.svg draws them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from annotation.reports import axes
from annotation.reports.axes import RIGHT, WIDTH, Label
from annotation.reports.tables import ReportTable

LEFT, TOP, HEIGHT, INSET = 62, 8, 190, 10
WIDEST_NAME, NAME_HEIGHT, RADIUS = 130, 12, 4

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Point(NamedTuple):
    x: float
    y: float
    name: str = ""  # without one it is drawn faintly, as one of many


@dataclass(frozen=True)
class ScatterPlot:
    template: ClassVar = "reports/scatter_plot.svg"

    name: str
    title: str
    meaning: str
    across: str
    down: str
    points: Sequence[Point]
    table: ReportTable
    is_down_a_share: bool = False

    @property
    def total(self) -> int:
        return len(self.points)

    @cached_property
    def drawing(self) -> dict[str, object]:
        right, bottom = WIDTH - RIGHT, TOP + HEIGHT
        x_ticks, y_ticks = (
            axes.round_ticks(values, most_steps=5, smallest_power=-6)
            for values in ([one.x for one in self.points], [one.y for one in self.points])
        )
        x_of = axes.scale(x_ticks, LEFT + INSET, right - INSET)
        y_of = axes.scale(y_ticks, bottom - INSET, TOP + INSET)
        placed = [Point(round(x_of(x), 1), round(y_of(y), 1), name) for x, y, name in self.points]
        named = [one for one in placed if one.name]
        as_share = self.is_down_a_share
        return {
            **axes.axes(
                LEFT, TOP, bottom, self.across, axes.shortened(self.down, HEIGHT + 2 * TOP)
            ),
            "grid": [
                *((LEFT, y_of(tick), right, y_of(tick)) for tick in y_ticks),
                *((x_of(tick), TOP, x_of(tick), bottom) for tick in x_ticks),
            ],
            "labels": [
                *(
                    (LEFT - 6, y_of(tick) + 4, "end", axes.tick_label(tick, as_share=as_share))
                    for tick in y_ticks
                ),
                *((x_of(tick), bottom + 16, "middle", axes.tick_label(tick)) for tick in x_ticks),
                *_names(named),
            ],
            "dots": named,
            # Lines of no length with round ends, which take a fifth of the bytes of circles.
            "cloud": [f"M{x} {y}h0" for x, y, name in placed if not name],
        }


def _names(points: Sequence[Point]) -> Iterator[Label]:
    """Each name goes on a free side of its dot. With none free, only the dot's hint has it."""
    taken: list[Box] = [(x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS) for x, y, _ in points]
    for x, y, name in points:
        text = axes.shortened(name, WIDEST_NAME)
        width, gap = axes.text_width(text), RADIUS + 2
        centred = min(max(x - width / 2, LEFT), WIDTH - width)
        for anchor, left, top in (
            ("start", x + gap, y - NAME_HEIGHT / 2),
            ("end", x - gap - width, y - NAME_HEIGHT / 2),
            ("middle", centred, y - gap - NAME_HEIGHT),
            ("middle", centred, y + gap),
        ):
            box = (left, top, left + width, top + NAME_HEIGHT)
            if LEFT <= left <= WIDTH - width and not any(_overlap(box, one) for one in taken):
                taken.append(box)
                shift = {"start": 0, "middle": width / 2, "end": width}[anchor]
                yield left + shift, top + NAME_HEIGHT - 2, anchor, text
                break


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
