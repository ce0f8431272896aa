"""The training loop that all of Panch's networks share: AdamW, checkpoints and a loss curve.

A step's batch and dropout follow from the seed and the step's number alone. So a checkpoint needs
no random state, and a run that was stopped ends with the same weights as one that never was.
"""

import hashlib
import json
import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from generation.ml.options import ModelError
from generation.ml.training.curves import CHECKPOINT, Curve, Watcher

Example = TypeVar("Example")

EXAMPLES_PER_PASS, EXAMPLES_PER_PASS_ON_CPU = 64, 4
SECONDS_PER_CHECKPOINT = 60.0
STEPS_PER_REPORT = 10
HELD_OUT_CHECKS = 8


@dataclass(frozen=True)
class Plan:
    steps: int
    learning_rate: float
    warmup_share: float
    seed: int
    # A hash of the data and other settings, so that only the same run resumes a checkpoint.
    fingerprint: str

    def rate(self, step: int) -> float:
        """A linear warm-up, then a linear decay."""
        warmup = int(self.warmup_share * self.steps)
        share = min((step + 1) / (warmup + 1), (self.steps - step) / (self.steps - warmup))
        return self.learning_rate * share


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def another_run(out: Path) -> ModelError:
    return ModelError(
        f"{out} holds the checkpoint of a run with other data or settings; "
        "repeat that run's command to resume it, or name a new folder"
    )


def not_finite(step: int) -> ModelError:
    return ModelError(f"the loss is not finite at step {step}; lower the learning rate")


def batch_of(examples: Sequence[Example], size: int, step: int, seed: int) -> list[Example]:
    """The step's batch, from an endless series of shuffled epochs."""
    places = (divmod(place, len(examples)) for place in range(step * size, (step + 1) * size))
    return [examples[_shuffled(len(examples), seed, epoch)[index]] for epoch, index in places]


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> list[int]:
    return random.Random(f"{seed} epoch {epoch}").sample(range(count), count)


def micro_batches(
    batch: Sequence[Example], length: Callable[[Example], int], device: torch.device
) -> list[list[Example]]:
    """Split a batch into micro-batches of similar length, to save padding and memory."""
    size = EXAMPLES_PER_PASS_ON_CPU if device.type == "cpu" else EXAMPLES_PER_PASS
    ordered = sorted(batch, key=length)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def precision(device: torch.device) -> torch.dtype:
    """What the forward pass computes in. The weights and the optimiser stay in float32.

    A CPU with instructions for bfloat16 is two to three times as quick in it. Others are slower.
    """
    if device.type != "cuda":
        is_native = any(map(torch.cpu.get_capabilities().get, ("amx_bf16", "avx512_bf16")))
        return torch.bfloat16 if is_native else torch.float32
    is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if is_native else torch.float16


def optimise(
    network: torch.nn.Module,
    plan: Plan,
    out: Path,
    *,
    losses: Callable[[int], Iterable[Tensor]],
    held_out_losses: Callable[[], Iterable[Tensor]] | None,
    watcher: Watcher,
) -> Curve:
    """`losses(step)` yields parts that sum to the step's loss. Each is backpropagated at once."""
    weights = {name: w for name, w in network.named_parameters() if w.requires_grad}
    device = next(iter(weights.values())).device
    dtype = precision(device)
    mixed = torch.autocast(device.type, dtype, enabled=dtype != torch.float32)
    scaler = torch.amp.GradScaler(device.type, enabled=dtype == torch.float16)
    optimizer = torch.optim.AdamW(weights.values())
    curve = Curve(plan.steps)
    if (out / CHECKPOINT).exists():
        curve = _restore(out, plan, network, optimizer)
        watcher.tell(f"Resuming after step {len(curve.losses):,}.")
        watcher.show(curve, 0)
    first, began = len(curve.losses), time.monotonic()
    next_save = began + SECONDS_PER_CHECKPOINT

    for step in range(first, plan.steps):
        torch.manual_seed(plan.seed * 1_000_003 + step)
        total = torch.zeros((), device=device)
        with mixed:
            for part in losses(step):
                with torch.autocast(device.type, enabled=False):
                    scaler.scale(part).backward()
                total += part.detach()
        if not math.isfinite(loss := total.item()):
            raise not_finite(step + 1)
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.param_groups[0]["lr"] = plan.rate(step)
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        curve.losses.append(round(loss, 3))

        done = step + 1
        is_last = done == plan.steps
        if held_out_losses and (is_last or done % math.ceil(plan.steps / HELD_OUT_CHECKS) == 0):
            was_training = network.training
            with torch.no_grad(), mixed:
                network.eval()
                curve.held_out.append((done, round(float(sum(held_out_losses())), 3)))
            network.train(was_training)
        if (now := time.monotonic()) >= next_save and not is_last:
            _save(out, plan, weights, optimizer, curve)
            # All of RoBERTa takes seconds to write, which must stay a small share of the time.
            next_save = now + max(SECONDS_PER_CHECKPOINT, 30 * (time.monotonic() - now))
        if is_last or done % STEPS_PER_REPORT == 0:
            watcher.show(curve, (now - began) / (done - first) * (plan.steps - done))
    return curve


def _save(
    out: Path, plan: Plan, weights: dict[str, Any], optimizer: torch.optim.AdamW, curve: Curve
) -> None:
    state = {
        "plan": asdict(plan),
        "weights": {name: weight.detach() for name, weight in weights.items()},
        "optimizer": optimizer.state_dict(),
        "curve": asdict(curve),
    }
    partial = out / f"{CHECKPOINT}.partial"
    try:
        with partial.open("wb") as file:  # given a path, torch does not say why writing failed
            torch.save(state, file)
        partial.replace(out / CHECKPOINT)
    finally:
        partial.unlink(missing_ok=True)


def _restore(
    out: Path, plan: Plan, network: torch.nn.Module, optimizer: torch.optim.AdamW
) -> Curve:
    state = torch.load(out / CHECKPOINT, map_location="cpu", weights_only=True)
    if state["plan"] != asdict(plan):
        raise another_run(out)
    network.load_state_dict(state["weights"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    return Curve(**state["curve"])
