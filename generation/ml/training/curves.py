"""A training run's losses and folder. Free of torch, so that pages and commands can read them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, Protocol

CHECKPOINT = "checkpoint.pt"
TRAINER_FOLDER = "unfinished-training"  # the checkpoints of transformers' Trainer
RECORD = "training.json"
BLOCKS = "▁▂▃▄▅▆▇█"


@dataclass(frozen=True)
class Curve:
    steps: int
    losses: list[float] = field(default_factory=list)  # one for each step done
    held_out: list[tuple[int, float]] = field(default_factory=list)  # (step, loss)

    def smoothed(self, points: int) -> list[tuple[int, float]]:
        """(last step, mean loss) of at most so many equal stretches."""
        width = max(1, -(-len(self.losses) // points))
        return [
            (min(start + width, len(self.losses)), fmean(self.losses[start : start + width]))
            for start in range(0, len(self.losses), width)
        ]

    def __str__(self) -> str:
        if not self.losses:
            return "No step is done yet"
        means = [loss for _, loss in self.smoothed(20)]
        low, spread = min(means), max(means) - min(means) or 1
        line = "".join(BLOCKS[round((mean - low) / spread * (len(BLOCKS) - 1))] for mean in means)
        text = f"Step {len(self.losses):,} of {self.steps:,}: {line}"
        held_out = f", held out {self.held_out[-1][1]:.2f}" if self.held_out else ""
        return f"{text} loss {fmean(self.losses[-10:]):.2f}{held_out}"


class Watcher(Protocol):
    """Receives a training run's messages and losses. Either method may raise to stop the run."""

    def tell(self, message: str, /) -> None: ...

    def show(self, curve: Curve, seconds_left: float, /) -> None: ...


def has_saved_steps(out: Path) -> bool:
    """Whether the folder holds a whole checkpoint, or a finished model."""
    saved = (CHECKPOINT, f"{TRAINER_FOLDER}/*/trainer_state.json", RECORD)
    return any(any(out.glob(pattern)) for pattern in saved)


def finish(out: Path, curve: Curve, facts: dict[str, Any]) -> None:
    """Record how the model in the folder was made, and drop the checkpoint."""
    (out / RECORD).write_text(json.dumps(facts | asdict(curve)) + "\n")
    (out / CHECKPOINT).unlink(missing_ok=True)
