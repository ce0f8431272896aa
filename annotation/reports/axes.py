"""What charts share: their size, their axes and ticks, and room for labels."""

import math
from collections.abc import Callable, Sequence

WIDTH = 340  # in CSS pixels, about a phone's, so that the type is never scaled far
RIGHT, BELOW = 18, 42
LETTER_WIDTH, WIDE_LETTER_WIDTH = 7, 12
WHISKER_CAP = 3

Label = tuple[float, float, str, str]  # x, y, anchor, text
Line = tuple[float, float, float, float]


def axes(left: int, top: int, bottom: int, across: str, down: str) -> dict[str, object]:
    """The size of templates/reports/axes.svg, and the titles of its axes."""
    across = shortened(across, WIDTH)
    middle = min((left + WIDTH - RIGHT) / 2, WIDTH - text_width(across) / 2)
    return {
        "width": WIDTH,
        "height": bottom + BELOW,
        "across": {"text": across, "x": middle, "y": bottom + BELOW - 6},
        "down": {"text": down, "x": -(top + bottom) / 2, "y": 12},
    }


def round_step(span: float, *, most_steps: int, smallest_power: int) -> float:
    """The smallest step of 1, 2 or 5 times a power of ten that covers the span."""
    steps = (factor * 10.0**power for power in range(smallest_power, 309) for factor in (1, 2, 5))
    return next(step for step in steps if step * most_steps >= span)


def round_ticks(values: Sequence[float], *, most_steps: int, smallest_power: int) -> list[float]:
    """Round numbers that enclose the values."""
    low, high = min(values), max(values)
    step = round_step(high - low, most_steps=most_steps, smallest_power=smallest_power)
    # Rounded first, or 0.3 / 0.1 would fall short of 3 and add a tick.
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    return [round(n * step, -smallest_power) for n in range(first, last + 1)]


def tick_label(tick: float, *, as_share: bool = False) -> str:
    return f"{100 * tick if as_share else tick:z,g}".replace("-", "−") + "%" * as_share


def scale(ticks: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    """Maps a value to its place on an axis that runs from `start` to `end`."""
    span = ticks[-1] - ticks[0]
    return lambda value: start + (end - start) * ((value - ticks[0]) / span if span else 0.5)


def whisker(ends: list[float], y: float) -> list[Line]:
    """A horizontal error bar, with a cap on each end."""
    caps = [(x, y - WHISKER_CAP, x, y + WHISKER_CAP) for x in ends]
    return [(ends[0], y, ends[1], y), *caps] if ends else []


def text_width(text: str) -> int:
    """An estimate that is wide enough for most fonts, which the server cannot measure."""
    narrow = sum(
        letter.isascii() and not letter.isupper() and letter not in "mw" for letter in text
    )
    return narrow * LETTER_WIDTH + (len(text) - narrow) * WIDE_LETTER_WIDTH


def shortened(text: str, width: float) -> str:
    """Cut in the middle, since models' names often differ only at their ends."""
    shown, kept = text, min(len(text), int(width) // LETTER_WIDTH + 1)
    while text_width(shown) > width and kept > 2:
        kept -= 1
        shown = f"{text[: (kept + 1) // 2]}…{text[-(kept // 2) :]}"
    return shown
