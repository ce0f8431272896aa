"""The code-mixing statistics of a release, from its tagged tokens."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from annotation.kinds.translation.analysis import pairs, report, tables, tagging
from annotation.kinds.translation.analysis.figures import INTERVALS, UNITS
from annotation.releases.folder import Folder
from annotation.reports.tables import ReportTable
from corpora.codemix import draft_groups, tally
from corpora.codemix.tags import Token
from corpora.formats.turns import dialogue_text

IMPORTED = "Imported"  # in place of a translator
FIELDS = ("text", "start", "end", "language", "entity")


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
    rows = release.table("translations", "id", "document", "translator", "draft_group").fillna("")
    about = {id: rest for id, *rest in rows.to_numpy()}
    language = release.language
    tallied, sides, texts = [], [], {}
    for id, boxes in _turns(release):
        (chat, translator, group), (c_u, tallies) = about[id], tagging.measure(boxes, language)
        tallied.append(report.Tallied(chat, translator or IMPORTED, group, tallies))
        sides.append(pairs.Side(chat, id, c_u, group))
        texts[id] = [turn.text for turn in boxes[:-1]]
    groups = report.by_group(tallied, language)
    translators = sorted({one.translator for one in tallied})
    found = [_effort(tallied, turns=sum(map(len, texts.values())))]
    for part in UNITS:
        described = {group: own[part] for group, own in groups.items()}
        if not (whole := described[report.EVERYONE])["utterances"]:
            continue
        words = tables.words(whole, part)
        of_part = [
            tables.measures(whole, part),
            replace(words, title=f"Words of {part}", rows=words.rows[release.facts["ids_only"] :]),
            tables.by_translator([(name, described[name]) for name in translators], part),
            tables.by_initial_text(described, part),
        ]
        found += [replace(one, name=f"{one.name}-{part}") for one in of_part if one]
    agreement = pairs.agreement(sides, lambda a, b: pairs.chrf(texts[a], texts[b]))
    return [*found, _translated_twice(agreement)] if agreement["chats"] else found


def _turns(release: Folder) -> Iterator[tuple[str, list[tally.Turn]]]:
    """Each translation's id, with its turns and then its summary."""
    source = [] if release.facts["ids_only"] else ["source"]
    rows: Any = release.table("turns", "id", "speaker", "text", "tokens", *source).itertuples()
    for id, own in groupby(rows, key=attrgetter("id")):
        yield id, list(map(_turn, own))


def _turn(row: Any) -> tally.Turn:
    tokens = [Token(*(token[name] for name in FIELDS)) for token in row.tokens]
    return tally.Turn(row.speaker, getattr(row, "source", ""), row.text, tokens)


def _effort(every: Sequence[report.Tallied], turns: int) -> ReportTable:
    rows = [
        ("Translators", len({one.translator for one in every} - {IMPORTED})),
        ("Chats", len({one.chat for one in every})),
        ("Translations", len(every)),
        ("Turns", turns),
        ("Begun from a model’s draft", sum(o.draft_group == draft_groups.DRAFTED for o in every)),
        ("Translated outside Panch", sum(one.translator == IMPORTED for one in every)),
    ]
    return ReportTable("effort", "What was translated", ("", "Count"), rows)


def _translated_twice(agreement: Mapping[str, Any]) -> ReportTable:
    cells = tables.translated_twice(agreement)
    rows = [("Chats", agreement["chats"]), ("chrF", cells["chrf"]), ("C_u gap", cells["c_u_gap"])]
    title = "Agreement between two translations of a chat"
    return ReportTable("translated-twice", title, ("Measure", "Value"), rows, INTERVALS)
