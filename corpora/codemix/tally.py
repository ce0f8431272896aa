"""Counts that add up across conversations, from which every statistic follows.

A tally is a JSON object of named tables, each from a string to a whole number. So a stored
total needs no text to be read again, and does not depend on the order of adding.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from corpora.codemix.languages import HINGLISH, Language
from corpora.codemix.measures import Shape, languages
from corpora.codemix.sentences import mixed_sentences
from corpora.codemix.tags import Token
from corpora.codemix.tokens import plain, words

Tally = dict[str, dict[str, int]]
Tables = defaultdict[str, Counter[str]]
BILLION = 10**9


@dataclass(frozen=True)
class Turn:
    speaker: str
    source: str
    text: str
    tokens: Sequence[Token]


def of_conversation(turns: Sequence[Turn], language: Language = HINGLISH) -> Tally:
    tables: Tables = defaultdict(Counter)
    streams = [languages(turn.tokens) for turn in turns]
    shapes = [Shape.of(stream) for stream in streams]
    tables["shapes"].update(map(_key, shapes))
    tables["turns"][str(len(turns))] = 1
    tables["speakers"][str(len({turn.speaker for turn in turns if turn.speaker}))] = 1

    # A tie or a turn of no language keeps the majority language of the turn before.
    majorities = [shape.majority for shape in shapes if shape.majority]
    tables["sums"]["majority_changes"] = sum(a != b for a, b in pairwise(majorities))
    rate = sum(shape.switch_rate for shape in shapes) / max(len(shapes), 1)
    tables["sums"]["switch_rate_billionths"] = round(BILLION * rate)

    # Spans run on across turns, and stop at the end of the conversation.
    spans = [len(list(run)) for _, run in groupby(tag for stream in streams for tag in stream)]
    tables["spans"].update(map(str, spans))
    tables["span_pairs"].update(map(_key, pairwise(spans)))

    for turn, shape in zip(turns, shapes, strict=True):
        _count_words(turn, tables)
        if shape.is_mixed:
            for sentence in mixed_sentences(turn.text, turn.tokens, language):
                tables["sentence_rules"][sentence.rule] += 1
                tables["sentence_kinds"][f"{sentence.matrix} {sentence.kind}"] += 1
    return {name: dict(table) for name, table in tables.items() if table}


def total(tallies: Iterable[Tally]) -> Tally:
    tables: Tally = {}
    for tally in tallies:
        for name, table in tally.items():
            sums = tables.setdefault(name, {})
            for key, count in table.items():
                sums[key] = sums.get(key, 0) + count
    return tables


def numbered(tally: Tally, name: str) -> dict[tuple[int, ...], int]:
    """One table of a tally, with its keys parsed as tuples of numbers and sorted."""
    table = tally.get(name, {})
    return dict(sorted((tuple(map(int, key.split())), count) for key, count in table.items()))


def _key(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def _count_words(turn: Turn, tables: Tables) -> None:
    tables["source_words"].update(words(turn.source))
    previous = ""
    for token in turn.tokens:
        if token.language != "other":
            tables[f"{token.language}_words"][plain(token.text)] += 1
        else:  # names are words too, as they are on the source's side
            tables["other_words"].update(words(token.text))
            tables["sums"]["other_tokens"] += 1
        if token.entity and token.entity != previous:
            tables["entities"][token.entity] += 1
        previous = token.entity
