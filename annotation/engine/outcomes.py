"""What someone who asks for a task is told when there is none for them now."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Wait:
    reason: Literal["preparing", "leased", "review", "not_launched", "paused", "on_hold"]
    retry_after: int


@dataclass(frozen=True)
class Done:
    """Nothing is left for this person, and nothing that others hold can come back to them."""

    reason: Literal["finished", "closed", "quota", "failed_quiz"] = "finished"
