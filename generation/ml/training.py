"""Train the generator with the paper's denoising objective, in full or as a LoRA adapter."""

import json
import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import get_linear_schedule_with_warmup

from generation.ml import checkpoints
from generation.ml.denoising import NOT_SCORED, Batch, Pair, corrupt, prefix_mask, select_pairs
from generation.ml.options import ModelError, Recipe

ENCODER_LINEARS = r".*encoder\.layer\.\d+\..*(query|key|value|dense)"
# A batch is cut into parts of like length, so that little is padding and any batch fits in memory.
PAIRS_PER_PASS = {"cpu": 4, "cuda": 64}
STEPS_PER_REPORT = 10


def train(
    texts: Sequence[tuple[str, str]],
    out: Path,
    *,
    recipe: Recipe,
    base: str,
    seed: int = 0,
    steps: int | None = None,
    report: Callable[[str], None],
) -> None:
    """Fit (source, summary) pairs and write a model folder."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    checkpoint = checkpoints.load(base)
    if checkpoint.is_adapter and recipe.lora_rank:
        raise ModelError(f"{base!r} is an adapter, and a new adapter needs a whole model under it")
    pairs, left_out = select_pairs(texts, checkpoint, recipe)
    for reason, count in left_out.items():
        report(f"Left out {count} pairs that {reason}.")
    if not pairs:
        raise ModelError("no pair is left to train on")
    steps = steps or math.ceil(recipe.epochs * len(pairs) / recipe.batch_size)
    device = checkpoints.best_device()
    report(f"Training on {len(pairs)} pairs for {steps} steps on {device.type}.")

    network = checkpoint.network.requires_grad_().to(device).train()
    adapted = _add_adapter(network, recipe.lora_rank) if recipe.lora_rank else None
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=recipe.learning_rate)
    schedule = get_linear_schedule_with_warmup(optimizer, int(recipe.warmup_share * steps), steps)
    stream, losses, began = _shuffled_forever(pairs, rng), [], time.monotonic()
    for step in range(steps):
        drawn = sorted(islice(stream, recipe.batch_size), key=lambda pair: len(pair.source))
        progress, size = step / max(steps - 1, 1), PAIRS_PER_PASS[device.type]
        parts = [
            corrupt(drawn[start : start + size], checkpoint, recipe, progress, rng)
            for start in range(0, len(drawn), size)
        ]
        losses.append(_accumulate_gradients(network, parts))
        if not math.isfinite(losses[-1]):
            raise ModelError(f"the loss is not finite at step {step + 1}; lower the learning rate")
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if len(losses) % STEPS_PER_REPORT == 0 or len(losses) == steps:
            minutes_left = (time.monotonic() - began) / len(losses) * (steps - len(losses)) / 60
            loss = fmean(losses[-STEPS_PER_REPORT:])
            report(f"Step {len(losses)} of {steps}: loss {loss:.2f}, {minutes_left:.0f} min left.")

    if adapted:
        adapted.half().save_pretrained(out, save_embedding_layers=False)
        (out / "README.md").unlink(missing_ok=True)  # peft's blank model card
    else:
        network.save_pretrained(out)
        checkpoint.vocabulary.tokenizer.save_pretrained(out)
    record = {
        "base": base,
        "base_revision": checkpoint.revision,
        "recipe": asdict(recipe),
        "seed": seed,
        "pairs": len(pairs),
        "steps": steps,
        "losses": [round(loss, 3) for loss in losses],
    }
    (out / "training.json").write_text(json.dumps(record) + "\n")


def _add_adapter(network: Any, rank: int) -> Any:
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=ENCODER_LINEARS)
    return get_peft_model(network, config)


def _shuffled_forever(pairs: list[Pair], rng: random.Random) -> Iterator[Pair]:
    while True:
        yield from rng.sample(pairs, len(pairs))


def _accumulate_gradients(network: Any, parts: Sequence[Batch]) -> float:
    """Backpropagate the mean loss over the masked tokens of all parts, and return it."""
    scored_count = sum(int((part.labels != NOT_SCORED).sum()) for part in parts)
    total = 0.0
    for part in parts:
        ids, positions, segments, labels = (t.to(network.device) for t in vars(part).values())
        hidden = network.roberta(
            input_ids=ids, position_ids=positions, attention_mask=prefix_mask(segments)
        ).last_hidden_state
        scored = labels != NOT_SCORED
        logits = network.lm_head(hidden[scored])
        loss = torch.nn.functional.cross_entropy(logits, labels[scored], reduction="sum")
        torch.autograd.backward(loss / scored_count)
        total += loss.item()
    return total / scored_count
