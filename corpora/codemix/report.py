"""Every statistic of a tally, as plain JSON. docs/reference/code-mixing.md explains the keys."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from corpora.codemix import spans, spelling
from corpora.codemix.measures import Shape, c_c_terms
from corpora.codemix.sentences import RULES
from corpora.codemix.tally import BILLION, Tally, numbered

Shapes = Mapping[Shape, int]
C_U_STEP, C_U_LIMIT = 5, 75  # with two languages C_u stays below 75


def describe(tally: Tally) -> dict[str, Any]:
    shapes = {Shape(*key): count for key, count in numbered(tally, "shapes").items()}
    utterances = sum(shapes.values())
    sums = tally.get("sums", {})
    hindi, english = _sum(shapes, lambda s: s.hindi), _sum(shapes, lambda s: s.english)
    return {
        "conversations": sum(tally.get("turns", {}).values()),
        "utterances": utterances,
        **_mixing(shapes, sums.get("majority_changes", 0)),
        **_switching(tally, shapes),
        "m_index": spans.m_index(int(hindi), int(english)),
        "language_entropy": spans.entropy([int(hindi), int(english)]),
        "tokens": {"hi": hindi, "en": english, "other": sums.get("other_tokens", 0)},
        "turn_classes": _turn_classes(shapes),
        "c_u_histogram": _c_u_histogram(shapes),
        "mixed_sentences": _sentences(tally),
        "turns_per_conversation": _distribution(tally, "turns"),
        "speakers_per_conversation": _distribution(tally, "speakers"),
        **_words(tally, utterances),
        "entity_types": dict(sorted(tally.get("entities", {}).items(), key=_commonest_first)),
        "spelling_variants": spelling.variants(tally.get("hi_words", {})),
    }


def _mixing(shapes: Shapes, changes: int) -> dict[str, Any]:
    utterances = sum(shapes.values())
    mixed = int(_sum(shapes, lambda s: s.is_mixed))
    cmi = _sum(shapes, lambda s: s.cmi)
    c_avg = _ratio(_sum(shapes, lambda s: s.c_u), utterances)
    terms = native = None
    if c_avg is not None:
        terms = c_c_terms(c_avg, changes=changes, mixed=mixed, utterances=utterances)
        native = terms | {"within_turns": _sum(shapes, lambda s: s.c_u_native) / utterances}
    return {
        "cmi": _ratio(cmi, utterances),
        "cmi_mixed": _ratio(cmi, mixed),
        "c_avg": c_avg,
        "c_c": sum(terms.values()) if terms else None,
        "c_c_terms": terms or dict.fromkeys(("within_turns", "between_turns", "mixed_share")),
        "c_c_native": sum(native.values()) if native else None,
    }


def _switching(tally: Tally, shapes: Shapes) -> dict[str, Any]:
    lengths = {key[0]: count for key, count in numbered(tally, "spans").items()}
    pairs = numbered(tally, "span_pairs")
    # Neighbouring tokens lie either inside a span or across a switch.
    switches = sum(pairs.values())
    inside = sum((length - 1) * count for length, count in lengths.items())
    rates = tally.get("sums", {}).get("switch_rate_billionths", 0) / BILLION
    return {
        "i_index": _ratio(switches, switches + inside),
        "i_index_within_utterances": _ratio(
            _sum(shapes, lambda s: s.switches), _sum(shapes, lambda s: max(s.size - 1, 0))
        ),
        "i_index_dialogue_mean": _ratio(rates, sum(tally.get("turns", {}).values())),
        "span_entropy": spans.entropy(lengths.values()),
        "burstiness": spans.burstiness(lengths),
        "memory": spans.memory(pairs),
    }


def _turn_classes(shapes: Shapes) -> dict[str, float]:
    return {
        "hindi": _sum(shapes, lambda s: s.hindi > 0 and not s.english),
        "english": _sum(shapes, lambda s: s.english > 0 and not s.hindi),
        "mixed": _sum(shapes, lambda s: s.is_mixed),
        "none": _sum(shapes, lambda s: not s.size),
    }


def _c_u_histogram(shapes: Shapes) -> list[dict[str, int]]:
    bins: Counter[int] = Counter()
    for shape, count in shapes.items():
        bins[int(shape.c_u // C_U_STEP) * C_U_STEP] += count
    return [
        {"low": low, "high": low + C_U_STEP, "count": bins[low]}
        for low in range(0, C_U_LIMIT, C_U_STEP)
    ]


def _sentences(tally: Tally) -> dict[str, Any]:
    rules, kinds = (Counter(tally.get(name, {})) for name in ("sentence_rules", "sentence_kinds"))
    by_matrix = {
        matrix: {f"{kind}s": kinds[f"{matrix} {kind}"] for kind in ("insertion", "alternation")}
        for matrix in ("hi", "en")
    }
    return {
        "count": rules.total(),
        "matrix": {matrix: sum(counts.values()) for matrix, counts in by_matrix.items()},
        "rules": {rule: rules[rule] for rule in RULES},
        "insertions": sum(counts["insertions"] for counts in by_matrix.values()),
        "alternations": sum(counts["alternations"] for counts in by_matrix.values()),
        "by_matrix": by_matrix,
    }


def _distribution(tally: Tally, name: str) -> dict[str, Any]:
    counts = {key[0]: count for key, count in numbered(tally, name).items()}
    return {
        "mean": _ratio(sum(value * n for value, n in counts.items()), sum(counts.values())),
        "histogram": [{"value": value, "count": n} for value, n in counts.items()],
    }


def _words(tally: Tally, utterances: int) -> dict[str, Any]:
    source, hindi, english, other = (
        tally.get(f"{side}_words", {}) for side in ("source", "hi", "en", "other")
    )
    translated = sum(sum(table.values()) for table in (hindi, english, other))
    return {
        "words_per_turn": {
            "source": _ratio(sum(source.values()), utterances),
            "translation": _ratio(translated, utterances),
        },
        "vocabulary": {
            "source": len(source),
            "translation": len({*hindi, *english, *other}),
            "hi": len(hindi),
            "en": len(english),
        },
    }


def _sum(shapes: Shapes, measure: Callable[[Shape], float]) -> float:
    return sum(measure(shape) * count for shape, count in shapes.items())


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _commonest_first(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]
