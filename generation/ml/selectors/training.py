"""Train the paper's selector to tell reference summaries from corrupted ones."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from generation.ml import entities, pretrained
from generation.ml.generator import checkpoints
from generation.ml.options import ModelError, SelectorRecipe
from generation.ml.selectors import classifier as classifiers
from generation.ml.selectors.corruptions import Contrast, Kind, contrasts
from generation.ml.training import adapters, curves
from generation.ml.training.optimising import Plan, batch_of, fingerprint, micro_batches, optimise

MAX_HELD_OUT = 200
# Validation during training uses only this many of the held-out pairs.
MAX_CHECKED = 40


def train(
    texts: Sequence[tuple[str, str]],
    out: Path,
    *,
    recipe: SelectorRecipe,
    base: str,
    seed: int = 0,
    steps: int | None = None,
    watcher: curves.Watcher,
) -> curves.Curve:
    """Write a selector folder, resuming any checkpoint in it."""
    torch.manual_seed(seed)
    checkpoint = checkpoints.load(base, needs_head=False)
    if checkpoint.is_adapter:
        raise ModelError(f"{base!r} is an adapter, and a selector needs a whole model under it")
    # One pair a source, so that no held-out source is trained on.
    pairs = list(dict(texts).items())
    needed = steps * recipe.batch_size + MAX_HELD_OUT if steps else len(pairs)
    watcher.tell(f"Summaries to corrupt: {min(needed, len(pairs)):,}.")
    made = contrasts(pairs, needed, entities.find, seed)
    if not made:
        raise ModelError("no summary could be corrupted; they need to be English, of four words up")
    kinds = Counter(one.kind for one in made)
    watcher.tell(f"Negatives: {', '.join(f'{kinds[kind]:,} {kind}' for kind in Kind)}.")
    held = min(len(made) // 10, MAX_HELD_OUT)
    held_out, examples = made[:held], made[held:]
    plan = Plan(
        steps=steps or math.ceil(recipe.epochs * len(examples) / recipe.batch_size),
        learning_rate=recipe.learning_rate,
        warmup_share=recipe.warmup_share,
        seed=seed,
        fingerprint=fingerprint(texts, asdict(recipe), checkpoint.revision),
    )
    device = pretrained.best_device()
    watcher.tell(f"Training on {device}. Instances: {2 * len(examples):,}. Steps: {plan.steps:,}.")
    adapted = adapters.add(checkpoint.network, recipe.lora_rank)
    network = classifiers.PairClassifier(checkpoint, joined=recipe.architecture == "joined")
    network.to(device).eval()  # no dropout: a run seldom sees an instance twice

    def logits(drawn: Sequence[Contrast]) -> Iterator[tuple[list[Contrast], Tensor]]:
        for part in micro_batches(drawn, lambda one: len(one.source), device):
            yield part, network([(o.source, (o.summary, o.corrupted)) for o in part]).view(-1, 2)

    def losses(drawn: Sequence[Contrast]) -> Iterator[Tensor]:
        for _, both in logits(drawn):
            labels = torch.tensor([1.0, 0.0], device=device).expand_as(both)
            loss = binary_cross_entropy_with_logits(both.float(), labels, reduction="sum")
            yield loss / (2 * len(drawn))

    curve = optimise(
        network,
        plan,
        out,
        losses=lambda step: losses(batch_of(examples, recipe.batch_size, step, seed)),
        held_out_losses=(lambda: losses(held_out[:MAX_CHECKED])) if held_out else None,
        watcher=watcher,
    )
    with torch.no_grad():
        scored = [
            pair
            for part, both in logits(held_out)
            for pair in zip(part, both.tolist(), strict=True)
        ]
    accuracy = _accuracy(scored)
    for name, one in accuracy.items():
        watcher.tell(
            f"Held out, {name}: {one['accuracy']:.1%} of {2 * one['pairs']} instances right, "
            f"and the reference ranked first in {one['ranked_first']:.1%}."
        )
    classifiers.save(network, adapted, out, {"base": base, "architecture": recipe.architecture})
    facts = {"base_revision": checkpoint.revision, "recipe": asdict(recipe), "seed": seed}
    curves.finish(out, curve, facts | {"negatives": kinds, "accuracy": accuracy})
    return curve


def _accuracy(scored: Sequence[tuple[Contrast, list[float]]]) -> dict[str, dict[str, float]]:
    groups = {str(kind): [both for one, both in scored if one.kind == kind] for kind in Kind}
    groups["all kinds"] = [both for _, both in scored]
    return {
        name: {
            "pairs": len(own),
            "accuracy": fmean(((good > 0) + (bad <= 0)) / 2 for good, bad in own),
            "ranked_first": fmean(good > bad for good, bad in own),
        }
        for name, own in groups.items()
        if own
    }
