"""Every statistic of a tally, as plain JSON. See docs/reference/code-mixing.md."""

from collections import Counter
from math import isfinite
from typing import Any

import numpy as np

from corpora.codemix import measures, spelling, sums
from corpora.codemix.languages import HINGLISH, Language
from corpora.codemix.sentences import rules_for
from corpora.codemix.sums import C_U_STEP
from corpora.codemix.tally import Tally, numbered

C_U_LIMIT = 75  # with two languages C_u stays below this


def describe(tally: Tally, language: Language = HINGLISH) -> dict[str, Any]:
    """A measure that is undefined is None."""
    totals = sums.of_tally(tally, language)
    measured = measures.from_sums({name: np.array(n, dtype=float) for name, n in totals.items()})
    values = {name: float(value) if isfinite(value) else None for name, value in measured.items()}
    c_c_terms = {name: values.pop(name) for name in measures.C_C_TERMS}
    words = {"source": values.pop("source_words"), "translation": values.pop("translated_words")}
    counts = Counter({name: int(n) for name, n in totals.items()})
    entities = tally.get("entities", {})
    return {
        "conversations": counts["chats"],
        "utterances": counts["utterances"],
        **{name: values.pop(name) for name in ("cmi", "cmi_mixed", "c_avg", "c_c")},
        "c_c_terms": c_c_terms,
        **values,
        "tokens": {name: counts[f"tokens:{name}"] for name in (language.code, "en", "other")},
        "turn_classes": {
            name: counts[f"classes:{name}"]
            for name in (sums.class_of(language), "english", "mixed", "none")
        },
        "c_u_histogram": [
            {"low": low, "high": low + C_U_STEP, "count": counts[f"c_u:{low}"]}
            for low in range(0, C_U_LIMIT, C_U_STEP)
        ],
        "mixed_sentences": _sentences(tally, language),
        "turns_per_conversation": _distribution(tally, "turns"),
        "speakers_per_conversation": _distribution(tally, "speakers"),
        "words_per_turn": words,
        "vocabulary": _vocabulary(tally, language.code),
        "entity_types": dict(sorted(entities.items(), key=lambda item: (-item[1], item[0]))),
        "spelling_variants": spelling.variants(tally.get("hi_words", {}))
        if language.is_hinglish
        else [],
    }


def _sentences(tally: Tally, language: Language) -> dict[str, Any]:
    rules, kinds = (Counter(tally.get(name, {})) for name in ("sentence_rules", "sentence_kinds"))
    by_matrix = {
        matrix: {f"{kind}s": kinds[f"{matrix} {kind}"] for kind in ("insertion", "alternation")}
        for matrix in (language.code, "en")
    }
    return {
        "count": rules.total(),
        "matrix": {matrix: sum(counts.values()) for matrix, counts in by_matrix.items()},
        "rules": {rule: rules[rule] for rule in rules_for(language)},
        "insertions": sum(counts["insertions"] for counts in by_matrix.values()),
        "alternations": sum(counts["alternations"] for counts in by_matrix.values()),
        "by_matrix": by_matrix,
    }


def _distribution(tally: Tally, name: str) -> dict[str, Any]:
    counts = {key[0]: count for key, count in numbered(tally, name).items()}
    chats = sum(counts.values())
    return {
        "mean": sum(value * n for value, n in counts.items()) / chats if chats else None,
        "histogram": [{"value": value, "count": n} for value, n in counts.items()],
    }


def _vocabulary(tally: Tally, code: str) -> dict[str, int]:
    source, native, english, other = (
        tally.get(f"{side}_words", {}) for side in ("source", code, "en", "other")
    )
    translation = len({*native, *english, *other})
    return {
        "source": len(source),
        "translation": translation,
        code: len(native),
        "en": len(english),
    }
