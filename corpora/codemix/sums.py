"""report.py's measures as functions of plain sums, so that many resamples are measured at once."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corpora.codemix.measures import Shape
from corpora.codemix.report import C_U_STEP
from corpora.codemix.tally import BILLION, Tally, numbered

Floats = NDArray[np.float64]
LONGEST_CHARTED = 30  # chats with more turns or speakers share one count


def of_tally(tally: Tally) -> dict[str, float]:
    """A name such as `classes:mixed` is one count of a family, whose shares add up to 1."""
    sums: defaultdict[str, float] = defaultdict(float)
    for key, count in tally.get("shapes", {}).items():
        for name, value in _of_shape(key):
            sums[name] += count * value
    for length, count in tally.get("spans", {}).items():
        sums[f"spans:{length}"] = count
    for (first, second), count in numbered(tally, "span_pairs").items():
        sums["span_pairs"] += count
        sums["x"] += count * first
        sums["y"] += count * second
        sums["xx"] += count * first**2
        sums["yy"] += count * second**2
        sums["xy"] += count * first * second
    for name in ("turns", "speakers"):
        for size, count in tally.get(name, {}).items():
            sums[f"{name}:{min(int(size), LONGEST_CHARTED + 1)}"] += count
    for kind, count in tally.get("sentence_kinds", {}).items():
        sums["insertions:alternation" if "alternation" in kind else f"insertions:{kind}"] += count
    for family, table in (("matrix", "sentence_rules"), ("entities", "entities")):
        sums |= {f"{family}:{key}": count for key, count in tally.get(table, {}).items()}
    for side in ("source", "hi", "en", "other"):
        words = sum(tally.get(f"{side}_words", {}).values())
        sums["source_words" if side == "source" else "translated_words"] += words
    other = tally.get("sums", {})
    return sums | {
        "chats": sum(tally.get("turns", {}).values()),
        "tokens:other": other.get("other_tokens", 0),
        "changes": other.get("majority_changes", 0),
        "switch_rates": other.get("switch_rate_billionths", 0) / BILLION,
    }


def measures(given: Mapping[str, Floats]) -> dict[str, Floats]:
    """From sums that each have a value for every resample. What is undefined is not finite."""
    zero = np.zeros_like(given["chats"])
    sums = defaultdict(lambda: zero, given)
    utterances, hindi, english = sums["utterances"], sums["tokens:hi"], sums["tokens:en"]
    c_avg, between = sums["c_u"] / utterances, 50 * sums["changes"] / utterances
    mixed_share = 100 * 5 / 6 * sums["classes:mixed"] / utterances
    return {
        "cmi": sums["cmi"] / utterances,
        "cmi_mixed": sums["cmi"] / sums["classes:mixed"],
        "c_avg": c_avg,
        "c_c": c_avg + between + mixed_share,
        "within_turns": c_avg,
        "between_turns": between,
        "mixed_share": mixed_share,
        "c_c_native": sums["c_u_native"] / utterances + between + mixed_share,
        "i_index_within_utterances": sums["switches"] / sums["neighbours"],
        "i_index_dialogue_mean": sums["switch_rates"] / sums["chats"],
        "m_index": 2 * hindi * english / (hindi**2 + english**2),
        "language_entropy": _entropy([hindi, english]),
        "source_words": sums["source_words"] / utterances,
        "translated_words": sums["translated_words"] / utterances,
        **_of_spans(sums, zero),
    }


def _of_spans(sums: Mapping[str, Floats], zero: Floats) -> dict[str, Floats]:
    counts = {int(name[6:]): sums[name] for name in list(sums) if name.startswith("spans:")}
    spans, tokens, squares = (
        sum((length**power * count for length, count in counts.items()), start=zero)
        for power in range(3)
    )
    deviation = np.sqrt(np.maximum(spans * squares - tokens**2, 0))
    pairs, x, y = sums["span_pairs"], sums["x"], sums["y"]
    spread = (pairs * sums["xx"] - x**2) * (pairs * sums["yy"] - y**2)
    return {
        "i_index": pairs / (pairs + tokens - spans),
        "span_entropy": _entropy([zero, *counts.values()]),
        "burstiness": np.where(spans > 1, (deviation - tokens) / (deviation + tokens), np.nan),
        "memory": (pairs * sums["xy"] - x * y) / np.sqrt(spread),
    }


def _entropy(counts: list[Floats]) -> Floats:
    shares = np.array(counts) / np.sum(counts, axis=0)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=0))


@lru_cache(maxsize=10_000)
def _of_shape(key: str) -> tuple[tuple[str, float], ...]:
    shape = Shape(*map(int, key.split()))
    only = {"hi": "hindi", "en": "english", "": "none"}[shape.majority]
    values = {
        "utterances": 1,
        f"classes:{'mixed' if shape.is_mixed else only}": 1,
        f"c_u:{int(shape.c_u // C_U_STEP) * C_U_STEP}": 1,
        "tokens:hi": shape.hindi,
        "tokens:en": shape.english,
        "cmi": shape.cmi,
        "c_u": shape.c_u,
        "c_u_native": shape.c_u_native,
        "switches": shape.switches,
        "neighbours": max(shape.size - 1, 0),
    }
    return tuple((name, value) for name, value in values.items() if value)
