"""Reduce a tally to the flat sums from which `measures.from_sums` computes every measure."""

from collections import defaultdict
from functools import lru_cache

from corpora.codemix.languages import HINGLISH, Language
from corpora.codemix.measures import Shape
from corpora.codemix.tally import BILLION, Tally, numbered

C_U_STEP = 5  # the width of a bar in the histogram of C_u
LONGEST_CHARTED = 30  # chats with more turns or speakers share one count


def class_of(language: Language) -> str:
    """The key of the turns that are wholly in the language."""
    return "hindi" if language.code == "hi" else language.code


def of_tally(tally: Tally, language: Language = HINGLISH) -> dict[str, float]:
    """A name with a colon, such as `classes:mixed`, is one bar of the chart before the colon."""
    sums: defaultdict[str, float] = defaultdict(float)
    for key, count in numbered(tally, "shapes").items():
        for name, value in _of_shape(key, language):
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
    for side in ("source", language.code, "en", "other"):
        words = sum(tally.get(f"{side}_words", {}).values())
        sums["source_words" if side == "source" else "translated_words"] += words
    other = tally.get("sums", {})
    return sums | {
        "chats": sum(tally.get("turns", {}).values()),
        "tokens:other": other.get("other_tokens", 0),
        "changes": other.get("majority_changes", 0),
        "switch_rates": other.get("switch_rate_billionths", 0) / BILLION,
    }


@lru_cache(maxsize=10_000)
def _of_shape(key: tuple[int, ...], language: Language) -> tuple[tuple[str, float], ...]:
    shape = Shape(*key)
    only = {"native": class_of(language), "english": "english", "": "none"}[shape.majority]
    values = {
        "utterances": 1,
        f"classes:{'mixed' if shape.is_mixed else only}": 1,
        f"c_u:{int(shape.c_u // C_U_STEP) * C_U_STEP}": 1,
        "native_tokens": shape.native,
        f"tokens:{language.code}": shape.native,
        "tokens:en": shape.english,
        "cmi": shape.cmi,
        "c_u": shape.c_u,
        "c_u_native": shape.c_u_native,
        "switches": shape.switches,
        "neighbours": max(shape.size - 1, 0),
    }
    return tuple((name, value) for name, value in values.items() if value)
