"""The code-mixing statistics of a release, from its tagged tokens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from operator import attrgetter
from typing import Any

from annotation.kinds.translation.analysis import intervals, pairs, tables
from annotation.kinds.translation.analysis.figures import INTERVALS, Described
from annotation.releases.folder import Folder
from annotation.reports.tables import ReportTable
from corpora.codemix import draft_groups, measures, sums, tally
from corpora.codemix.report import describe
from corpora.codemix.tags import Token
from corpora.formats.turns import dialogue_text

UNITS = {"turns": "turn", "summaries": "summary"}
FIELDS = ("text", "start", "end", "language", "entity")


@dataclass(frozen=True)
class Translated:
    chat: str
    translator: str
    draft_group: str
    texts: list[str]  # of the turns
    c_u: list[float]
    tallies: dict[str, tally.Tally]  # by part


def discrepancies(release: Folder) -> Iterator[str]:
    rows = release.table("translations", "id", "translation", "translated_summary")
    stated = {id: (text, summary) for id, text, summary in rows.to_numpy()}
    joined, misplaced = {}, 0
    for id, (*turns, summary) in _turns(release):
        joined[id] = (dialogue_text((turn.speaker, turn.text) for turn in turns), summary.text)
        misplaced += sum(
            turn.text[token.start : token.end] != token.text
            for turn in (*turns, summary)
            for token in turn.tokens
        )
    if wrong := sorted(id for id in stated | joined if stated.get(id) != joined.get(id)):
        yield f"translations: {len(wrong):,} differ from their turns, such as {wrong[0]}"
    if len(rows) > len(stated):
        yield f"translations: {len(rows) - len(stated):,} rows repeat an id"
    if misplaced:
        yield f"turns: {misplaced:,} tokens are not what their turn has in that place"


def statistics(release: Folder) -> list[ReportTable]:
    every = _translations(release)
    by_translator, by_group = defaultdict(list), defaultdict(list)
    for one in every:
        by_translator[one.translator or "Imported"].append(one)
        for group in draft_groups.COUNTS_IN.get(one.draft_group, ()):
            by_group[group].append(one)
    found = [_effort(every)]
    for part, unit in UNITS.items():
        described = _described(every, part)
        if not described["utterances"]:
            continue
        words = tables.words(described, unit)
        each = [(name, _described(own, part)) for name, own in sorted(by_translator.items())]
        own = [
            tables.measures(described, part, unit),
            replace(words, title=f"Words of {part}", rows=words.rows[release.facts["ids_only"] :]),
            tables.by_translator(each, part),
        ]
        if draft_groups.DRAFTED in by_group:
            groups = {group: _described(members, part) for group, members in by_group.items()}
            own.append(tables.drafted_against_free(groups, part))
        found += [replace(one, name=f"{one.name}-{part}") for one in own]
    return [*found, *_translated_twice(every)]


def _turns(release: Folder) -> Iterator[tuple[str, list[tally.Turn]]]:
    """Each translation's id, with its turns and then its summary."""
    source = [] if release.facts["ids_only"] else ["source"]
    rows: Any = release.table("turns", "id", "speaker", "text", "tokens", *source).itertuples()
    for id, own in groupby(rows, key=attrgetter("id")):
        yield id, list(map(_turn, own))


def _turn(row: Any) -> tally.Turn:
    tokens = [Token(*(token[name] for name in FIELDS)) for token in row.tokens]
    return tally.Turn(row.speaker, getattr(row, "source", ""), row.text, tokens)


def _translations(release: Folder) -> list[Translated]:
    rows = release.table("translations", "id", "document", "translator", "draft_group").fillna("")
    about = {id: rest for id, *rest in rows.to_numpy()}
    found = []
    for id, (*turns, summary) in _turns(release):
        tallies = {
            "turns": tally.of_conversation(turns),
            "summaries": tally.of_conversation([summary]) if summary.text else {},
        }
        chat, translator, group = about[id]
        texts, c_u = [turn.text for turn in turns], [measures.c_u(turn.tokens) for turn in turns]
        found.append(Translated(chat, translator, group, texts, c_u, tallies))
    return found


def _described(translations: Sequence[Translated], part: str) -> Described:
    tallied = [(one.chat, one.tallies[part]) for one in translations if one.tallies[part]]
    ends = intervals.of_chats([(chat, sums.of_tally(own)) for chat, own in tallied])
    return describe(tally.total(own for _, own in tallied)) | {"intervals": ends}


def _effort(every: Sequence[Translated]) -> ReportTable:
    rows = [
        ("Translators", len({one.translator for one in every} - {""})),
        ("Chats", len({one.chat for one in every})),
        ("Translations", len(every)),
        ("Turns", sum(len(one.texts) for one in every)),
        ("Begun from a model’s draft", sum(o.draft_group == draft_groups.DRAFTED for o in every)),
        ("Translated outside Panch", sum(not one.translator for one in every)),
    ]
    return ReportTable("effort", "What was translated", ("", "Count"), rows)


def _translated_twice(every: Sequence[Translated]) -> Iterator[ReportTable]:
    compared = [
        {"chat": chat, "chrf": pairs.chrf(a.texts, b.texts), "c_u_gap": pairs.c_u_gap(a.c_u, b.c_u)}
        for chat, own in groupby(every, key=attrgetter("chat"))
        for a, b in combinations(own, 2)
        if not a.draft_group == b.draft_group == draft_groups.DRAFTED
    ]
    if compared:
        summary = pairs.summary(compared)
        cells = tables.translated_twice(summary)
        rows = [("Chats", summary["chats"]), ("chrF", cells["chrf"]), ("C_u gap", cells["c_u_gap"])]
        title = "Agreement between two translations of a chat"
        yield ReportTable("translated-twice", title, ("Measure", "Value"), rows, INTERVALS)
