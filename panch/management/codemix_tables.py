"""The tables that `panch codemix` prints."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from corpora.codemix.languages import Language
from corpora.codemix.sentences import rules_for
from corpora.codemix.sums import class_of
from panch.management import terminal

Report = Mapping[str, Any]

# Each label with the path to its value. The fields are the language's name and its key.
SECTIONS = (
    {
        "Conversations": "conversations",
        "Utterances": "utterances",
        "  {name} only": "turn_classes.{key}",
        "  English only": "turn_classes.english",
        "  mixed": "turn_classes.mixed",
        "  no language": "turn_classes.none",
    },
    {
        "CMI": "cmi",
        "  over mixed utterances": "cmi_mixed",
        "C_avg": "c_avg",
        "C_c": "c_c",
        "  within turns": "c_c_terms.within_turns",
        "  between turns": "c_c_terms.between_turns",
        "  mixed share": "c_c_terms.mixed_share",
        "C_c, {name} as native": "c_c_native",
        "I-index": "i_index",
        "  within utterances": "i_index_within_utterances",
        "  mean of dialogues": "i_index_dialogue_mean",
        "M-index": "m_index",
        "Language entropy": "language_entropy",
        "Span entropy": "span_entropy",
        "Burstiness": "burstiness",
        "Memory": "memory",
    },
    {
        "Mixed sentences": "mixed_sentences.count",
        "  {name}, by majority": "mixed_sentences.rules.majority",
        "  {name}, by a verb": "mixed_sentences.rules.verb",
        "  {name}, by a bigram": "mixed_sentences.rules.bigram",
        "  English": "mixed_sentences.rules.none",
        "Insertions": "mixed_sentences.insertions",
        "Alternations": "mixed_sentences.alternations",
    },
    {
        "Turns per conversation": "turns_per_conversation.mean",
        "Speakers per conversation": "speakers_per_conversation.mean",
        "Words per turn, source": "words_per_turn.source",
        "Words per turn, translation": "words_per_turn.translation",
        "Vocabulary, source": "vocabulary.source",
        "Vocabulary, translation": "vocabulary.translation",
    },
)
VARIANTS_SHOWN = 10


def as_text(turns: Report, summaries: Report | None, language: Language) -> str:
    reports = {"turns": turns} | ({"summaries": summaries} if summaries else {})
    entities = [report["entity_types"] for report in reports.values()]
    kinds = sorted({kind for counts in entities for kind in counts})
    rows = [[f"Entities, {kind}", *(counts.get(kind, 0) for counts in entities)] for kind in kinds]
    lines = [side_by_side(reports, language, rows)]
    if variants := turns["spelling_variants"][:VARIANTS_SHOWN]:
        lines += ["", "Spelling variants in turns"]
        for group in variants:
            lines.append("  " + ", ".join(f"{s['text']} {s['count']}" for s in group["spellings"]))
    return "\n".join(lines).rstrip()


def side_by_side(
    reports: Mapping[str, Report], language: Language, last_rows: Iterable[list[object]] = ()
) -> str:
    rows: list[list[object]] = [["", *reports]]
    for section in SECTIONS:
        for label, path in section.items():
            keys = path.format(key=class_of(language)).split(".")
            has_run = keys[-1] != "verb" or "verb" in rules_for(language)
            values = (reduce(getitem, keys, r) if has_run else "not run" for r in reports.values())
            rows.append([label.format(name=language.name), *values])
        rows.append([""])
    return terminal.table(map(_cell, row) for row in (*rows, *last_rows))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "undefined" if value is None else str(value)
