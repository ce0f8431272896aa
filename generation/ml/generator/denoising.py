"""Training examples for the generator: a source and masked copies of its summary."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from generation.ml.generator.checkpoints import Checkpoint
from generation.ml.generator.vocabulary import Vocabulary
from generation.ml.options import Recipe

NOT_SCORED = -100
SOURCE_SEGMENT, PADDING_SEGMENT = 0, -1
LOWEST_DRAWN_RATE = 0.1


@dataclass(frozen=True)
class Pair:
    source: list[int]
    summary: list[int]


@dataclass(frozen=True)
class Batch:
    """Each is [examples, tokens]. A row is `<s> source </s>`, then `summary </s>` once a view."""

    ids: Tensor
    positions: Tensor
    segments: Tensor  # SOURCE_SEGMENT, then 1, 2, ... for the views
    labels: Tensor


def select_pairs(
    texts: Iterable[tuple[str, str]], checkpoint: Checkpoint, recipe: Recipe
) -> tuple[list[Pair], Counter[str]]:
    """The pairs that the recipe trains on, and how many it left out for each reason."""
    pairs: list[Pair] = []
    left_out: Counter[str] = Counter()
    vocabulary = checkpoint.vocabulary
    for source, summary in texts:
        pair = Pair(vocabulary.source_ids(source), vocabulary.summary_ids(summary))
        if len(_words(source) & _words(summary)) < recipe.min_shared_words:
            left_out[f"share fewer than {recipe.min_shared_words} words with their source"] += 1
        elif len(pair.summary) > recipe.max_summary_tokens:
            left_out[f"have a summary of over {recipe.max_summary_tokens} tokens"] += 1
        elif len(pair.source) + len(pair.summary) >= checkpoint.max_tokens:
            left_out[f"exceed the model's {checkpoint.max_tokens} tokens"] += 1
        else:
            pairs.append(pair)
    return pairs, left_out


def prefix_mask(segments: Tensor) -> Tensor:
    """[examples, 1, from, to]: the source sees only itself; a summary sees it and itself."""
    attender, attended = segments[:, None, :, None], segments[:, None, None, :]
    return (attended == SOURCE_SEGMENT) | (attended == attender)


def corrupt(
    pairs: Sequence[Pair],
    checkpoint: Checkpoint,
    recipe: Recipe,
    progress: float,
    rng: random.Random,
) -> Batch:
    """Mask a batch at the rates that the recipe sets for `progress`, from 0 to 1."""
    vocabulary = checkpoint.vocabulary
    rows = []
    for pair in pairs:
        inner = pair.source[1:-1]
        rate = _scheduled(recipe.source_masking, progress)
        chosen = {index for index in range(len(inner)) if rng.random() < rate}
        noisy, targets = _mask(inner, chosen, vocabulary, recipe, rng)
        ids = [vocabulary.start, *noisy, vocabulary.end]
        labels = [NOT_SCORED, *targets, NOT_SCORED]
        positions = list(range(len(ids)))
        segments = [SOURCE_SEGMENT] * len(ids)
        length = len(pair.summary)
        for view in range(1, recipe.views + 1):
            count = max(1, round(_summary_rate(recipe, progress, rng) * length))
            chosen = set(rng.sample(range(length), count))
            noisy, targets = _mask(pair.summary, chosen, vocabulary, recipe, rng)
            ids += [*noisy, vocabulary.end]
            labels += [*targets, NOT_SCORED]
            positions += range(len(pair.source), len(pair.source) + length + 1)
            segments += [view] * (length + 1)
        rows.append((ids, positions, segments, labels))

    def column(index: int, padding: int) -> Tensor:
        values = [torch.tensor(row[index]) for row in rows]
        return pad_sequence(values, batch_first=True, padding_value=padding)

    return Batch(
        ids=column(0, vocabulary.pad),
        positions=column(1, 0) + checkpoint.first_position,
        segments=column(2, PADDING_SEGMENT),
        labels=column(3, NOT_SCORED),
    )


def _mask(
    tokens: list[int], chosen: set[int], vocabulary: Vocabulary, recipe: Recipe, rng: random.Random
) -> tuple[list[int], list[int]]:
    noisy, labels = list(tokens), [NOT_SCORED] * len(tokens)
    for index in sorted(chosen):
        labels[index] = tokens[index]
        draw = rng.random() if recipe.noisy_masks else 0.0
        if draw < 0.8:
            noisy[index] = vocabulary.mask
        elif draw < 0.9:
            noisy[index] = rng.randrange(vocabulary.size)
    return noisy, labels


def _summary_rate(recipe: Recipe, progress: float, rng: random.Random) -> float:
    if recipe.summary_masking is None:
        return rng.uniform(LOWEST_DRAWN_RATE, 1.0)
    return _scheduled(recipe.summary_masking, progress)


def _scheduled(rates: tuple[float, float], progress: float) -> float:
    first, last = rates
    return first + (last - first) * progress


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
