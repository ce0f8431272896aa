"""Add the stored tallies up into what the statistics page shows."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from annotation.kinds.translation.analysis import intervals, pairs, wordings
from annotation.models import Tagging, TranslationSetup
from corpora.codemix import sums
from corpora.codemix.report import describe
from corpora.codemix.tally import Tally, total

# Groups are named by their translator's member id, or by one of these.
EVERYONE, IMPORTED = "all", "imported"
PARTS = {"turns": "turn_tally", "summaries": "summary_tally"}


def of_campaign(
    setup: TranslationSetup, chrf_scores: Mapping[str, float]
) -> tuple[dict[str, Any], dict[str, float]]:
    """The report, and the chrF scores to keep for the next one."""
    covered = wordings.counted(setup.campaign, include_unreviewed=True)
    taggings = Tagging.objects.filter(
        translation__in=covered, tagger=setup.tagger, used_ner=setup.uses_ner
    )
    groups = {
        group: {part: describe(tally) for part, tally in parts.items()}
        for group, parts in _totals(taggings).items()
    }
    for part, column in PARTS.items():
        rows = _sums(taggings, column)
        for group, described in groups.items():
            described[part]["intervals"] = intervals.of_chats(rows[group])
    agreement, chrf_scores = pairs.agreement(taggings, chrf_scores)
    report = {
        "tagger": setup.tagger,
        "uses_ner": setup.uses_ner,
        "untagged": max(covered.count() - groups[EVERYONE]["turns"]["conversations"], 0),
        "groups": groups,
        "agreement": agreement,
    }
    return report, chrf_scores


def _totals(taggings: QuerySet[Tagging]) -> dict[str, dict[str, Tally]]:
    held: defaultdict[str, list[list[Tally]]] = defaultdict(list)
    rows = taggings.values_list("translation__assignment__member", *PARTS.values())
    for member, *tallies in rows.iterator():
        own = held[str(member or IMPORTED)]
        own.append(tallies)
        if len(own) > wordings.PER_CHUNK:  # added up on the way, so memory stays small
            own[:] = [_add(own)]
    added = {group: _add(own) for group, own in held.items()}
    added[EVERYONE] = _add(list(added.values()))
    return {group: dict(zip(PARTS, tallies, strict=True)) for group, tallies in added.items()}


def _sums(taggings: QuerySet[Tagging], column: str) -> Mapping[str, intervals.Rows]:
    """For each group, what each of its translations adds to the measures."""
    held = defaultdict(list)
    rows = taggings.values_list("translation__assignment__member", "translation__task", column)
    for member, chat, tally in rows.iterator():
        if tally:
            row = (chat, sums.of_tally(tally))
            held[str(member or IMPORTED)].append(row)
            held[EVERYONE].append(row)
    return held


def _add(rows: list[list[Tally]]) -> list[Tally]:
    return [total(row[part] for row in rows) for part in range(len(PARTS))]
