"""What a table's cell can hold besides text, a whole number and None."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import floor, log10

from annotation.stats.intervals import Estimate

DASH = "–"
NOISE_PLACES = 12  # a smaller difference is floating-point error
SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Coefficient:
    """A number to fixed places, with its interval if it is an Estimate that has one."""

    number: Estimate | float | None
    places: int = 3
    is_best: bool = field(default=False, kw_only=True)  # in its column; it is then set in bold

    @property
    def estimate(self) -> Estimate:
        return self.number if isinstance(self.number, Estimate) else Estimate(self.number)

    @property
    def value(self) -> str:
        value = self.estimate.value
        return DASH if value is None else self._digits(value)

    @property
    def interval(self) -> str:
        low, high = self.estimate.low, self.estimate.high
        if low is None or high is None:
            return ""
        return f"[{self._digits(low)}, {self._digits(high)}]"

    def __str__(self) -> str:
        return f"{self.value} {self.interval}".rstrip()

    def _digits(self, number: float) -> str:
        return f"{number:z,.{self.places}f}".replace("-", "−")


@dataclass(frozen=True)
class Share(Coefficient):
    """From 0 to 1. It reads as a percentage, as in 96.5% [95.1, 97.5]."""

    places: int = 1

    @property
    def value(self) -> str:
        return DASH if self.estimate.value is None else f"{super().value}%"

    def _digits(self, number: float) -> str:
        return super()._digits(100 * number)


@dataclass(frozen=True)
class Difference(Coefficient):
    """Gets more decimal places where it would round to zero, so 0 always means exactly 0."""

    def _digits(self, number: float) -> str:
        if not round(number, NOISE_PLACES):
            return "0"
        return Coefficient(number, places_to_show(number, self.places)).value


@dataclass(frozen=True)
class ShareDifference(Difference):
    """From -1 to 1. It reads in percentage points, as in 4.5 pp [1.0, 8.0]."""

    places: int = 1

    @property
    def value(self) -> str:
        return DASH if self.estimate.value is None else f"{super().value} pp"

    def _digits(self, number: float) -> str:
        return super()._digits(100 * number)


@dataclass(frozen=True)
class Probability(Coefficient):
    """A p-value, which keeps two digits however small it is."""

    def _digits(self, number: float) -> str:
        if number < SMALLEST_P:
            return f"<{SMALLEST_P:.0e}"
        return super()._digits(number) if number >= 0.001 else f"{number:.1e}"


@dataclass(frozen=True)
class Link:
    """A link on the page, and plain text when the table is copied."""

    text: str
    href: str

    def __str__(self) -> str:
        return self.text


Cell = str | int | Coefficient | Link | None


def with_best_marked(
    figures: Sequence[Coefficient], merit: Callable[[int, float], float]
) -> list[Coefficient]:
    """`merit` takes a figure's index and value. Those that read the same as the best are marked
    too, and none is if all do."""
    values = {at: one.estimate.value for at, one in enumerate(figures)}
    merits = {at: merit(at, value) for at, value in values.items() if value is not None}
    if not merits:
        return list(figures)
    shown = figures[max(merits, key=merits.__getitem__)].value
    best = {at for at in merits if figures[at].value == shown}
    is_any_ahead = len(best) < len(merits)
    return [replace(one, is_best=is_any_ahead and at in best) for at, one in enumerate(figures)]


def places_to_show(number: float, places: int) -> int:
    """`places`, or if `number` would round to zero at those, enough for two of its digits."""
    if round(number, places) or not round(number, NOISE_PLACES):
        return places
    return 1 - floor(log10(abs(number)))


def text_of(cell: Cell) -> str:
    if cell is None:
        return DASH
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
