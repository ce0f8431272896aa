"""Train the generator with the paper's denoising objective, in full or as a LoRA adapter."""

import json
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from torch import Tensor

from generation.ml import pretrained
from generation.ml.generator import checkpoints, shortlist
from generation.ml.generator.denoising import (
    NOT_SCORED,
    Batch,
    Pair,
    corrupt,
    prefix_mask,
    select_pairs,
)
from generation.ml.options import ModelError, Penalties, Recipe
from generation.ml.training import adapters, curves
from generation.ml.training.optimising import Plan, batch_of, fingerprint, micro_batches, optimise

# One source in fifty is held out, up to this many.
MAX_HELD_OUT = 48


def train(
    texts: Sequence[tuple[str, str]],
    out: Path,
    *,
    recipe: Recipe,
    base: str,
    seed: int = 0,
    steps: int | None = None,
    watcher: curves.Watcher,
) -> curves.Curve:
    """Fit (source, summary) pairs and write a model folder, resuming any checkpoint in it.

    If both the recipe and `base` are adapters, that adapter is trained further.
    """
    torch.manual_seed(seed)
    checkpoint = checkpoints.load(base)
    revision, adapted = checkpoint.revision, None
    if checkpoint.is_adapter and recipe.lora_rank:
        adapter, whole = checkpoints.locate(base)
        checkpoint = checkpoints.load(whole)
        adapted = PeftModel.from_pretrained(checkpoint.network, adapter, is_trainable=True)
    elif recipe.lora_rank:
        adapted = adapters.add(checkpoint.network, recipe.lora_rank)
    else:
        checkpoint.network.requires_grad_()
    usable, left_out = select_pairs(texts, checkpoint, recipe)
    for reason, count in left_out.items():
        watcher.tell(f"Left out the pairs that {reason}: {count:,}.")
    if not usable:
        raise ModelError("no pair is left to train on")
    pairs, held_out = _hold_out(usable, seed)
    plan = Plan(
        steps=steps or math.ceil(recipe.epochs * len(pairs) / recipe.batch_size),
        learning_rate=recipe.learning_rate,
        warmup_share=recipe.warmup_share,
        seed=seed,
        fingerprint=fingerprint(texts, asdict(recipe), revision),
    )
    device = pretrained.best_device()
    watcher.tell(f"Training on {device.type}. Pairs: {len(pairs):,}. Steps: {plan.steps:,}.")
    network = checkpoint.network.to(device)
    network.train(recipe.dropout)

    def losses(drawn: Sequence[Pair], step: int) -> Iterator[Tensor]:
        progress, rng = step / max(plan.steps - 1, 1), random.Random(f"{seed} step {step}")
        parts = [
            corrupt(part, checkpoint, recipe, progress, rng)
            for part in micro_batches(drawn, lambda pair: len(pair.source), device)
        ]
        return _shares_of_loss(network, parts)

    curve = optimise(
        network,
        plan,
        out,
        losses=lambda step: losses(batch_of(pairs, recipe.batch_size, step, seed), step),
        # Always masked as at the last step, so that the validation losses are comparable.
        held_out_losses=(lambda: losses(held_out, plan.steps - 1)) if held_out else None,
        watcher=watcher,
    )
    if adapted:
        adapters.save(adapted, out)
    else:
        network.save_pretrained(out)
        checkpoint.vocabulary.tokenizer.save_pretrained(out)
    penalties = asdict(Penalties(*recipe.penalties))
    (out / checkpoints.PENALTIES_FILE).write_text(json.dumps(penalties) + "\n")
    shortlist.write(out, (pair.summary for pair in pairs), checkpoint.vocabulary.size)
    facts = {"base": base, "base_revision": revision, "recipe": asdict(recipe)}
    curves.finish(out, curve, facts | {"seed": seed, "pairs": len(pairs)})
    return curve


def _hold_out(pairs: list[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """By source, since a file may be named twice to weigh it double."""
    by_source = {tuple(pair.source): pair for pair in pairs}
    count = min(len(by_source) // 50, MAX_HELD_OUT)
    held = dict(random.Random(seed).sample(list(by_source.items()), count))
    return [pair for pair in pairs if tuple(pair.source) not in held], list(held.values())


def _shares_of_loss(network: Any, parts: Sequence[Batch]) -> Iterator[Tensor]:
    """Each part's share of the mean loss over the masked tokens of all parts."""
    scored_count = sum(int((part.labels != NOT_SCORED).sum()) for part in parts)
    for part in parts:
        ids, positions, segments, labels = (t.to(network.device) for t in vars(part).values())
        scored = labels != NOT_SCORED
        hidden = network.roberta(
            input_ids=ids, position_ids=positions, attention_mask=prefix_mask(segments)
        ).last_hidden_state
        logits = network.lm_head(hidden[scored])
        loss = torch.nn.functional.cross_entropy(logits, labels[scored], reduction="sum")
        yield loss / scored_count
