"""A Trainer callback that reports the losses, and saves checkpoints within an epoch."""

import math
import time
from typing import Any

from transformers import TrainerCallback

from generation.ml.training.curves import Curve, Watcher
from generation.ml.training.optimising import STEPS_PER_REPORT, not_finite

SECONDS_PER_CHECKPOINT = 300.0


class ReportingCallback(TrainerCallback):  # type: ignore[misc]
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.curve = Curve(steps=0)
        self.first_step = 0
        self.began = self.saved = 0.0

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.curve, self.first_step = Curve(state.max_steps), state.global_step
        self.began = self.saved = time.monotonic()
        for entry in state.log_history:
            self._note(entry, entry["step"])
        if self.first_step:
            self.watcher.tell(f"Resuming after step {self.first_step:,}.")
            self.watcher.show(self.curve, 0)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # An epoch's end saves anyway, and only after its evaluation.
        if time.monotonic() - self.saved >= SECONDS_PER_CHECKPOINT and state.epoch % 1:
            control.should_save = True

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.saved = time.monotonic()

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, Any], **_: Any) -> None:
        step = state.global_step
        self._note(logs, step)
        if "eval_loss" in logs or ("loss" in logs and step % STEPS_PER_REPORT == 0):
            each = (time.monotonic() - self.began) / max(1, step - self.first_step)
            self.watcher.show(self.curve, each * (state.max_steps - step))

    def _note(self, logs: dict[str, Any], step: int) -> None:
        if not all(math.isfinite(logs.get(name, 0)) for name in ("loss", "eval_loss")):
            raise not_finite(step)
        if "loss" in logs:
            self.curve.losses.append(round(logs["loss"], 3))
        if "eval_loss" in logs:
            self.curve.held_out.append((step, round(logs["eval_loss"], 3)))
