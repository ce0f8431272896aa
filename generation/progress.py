"""How far a piece of long work has got, as pages, the API and commands all report it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    unit: str  # as in "3 of 10 chats"
    is_under_way: bool = False
    seconds_left: float | None = None
    error: str = ""
    state: str = ""  # such as "queued", shown in place of the time left
    counts: dict[str, int] = field(default_factory=dict)  # further counts, by name
    details: list[str] = field(default_factory=list)  # such as "2 cancelled"
    warning: str = ""

    @property
    def left(self) -> int:
        return self.total - self.done

    def __str__(self) -> str:
        parts = [f"{self.done:,} of {self.total:,} {self.unit}", *self.details]
        if self.error or self.state:
            parts.append(f"failed: {self.error}" if self.error else self.state)
        elif self.is_under_way and self.seconds_left is not None:
            parts.append(f"about {duration(self.seconds_left)} left")
        return ", ".join(parts) + (f"; {self.warning}" if self.warning else "")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
