"""Add the stored tallies up into what the statistics page shows."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from annotation.kinds.translation import current_texts
from annotation.kinds.translation.analysis import intervals, pairs
from annotation.models import Tagging, Translation, TranslationSetup
from corpora.codemix import draft_groups, sums
from corpora.codemix.report import describe
from corpora.codemix.tally import Tally, total

# Groups are named by their translator's member id, by one of `draft_groups`, or by one of these.
EVERYONE, IMPORTED = "all", "imported"
PARTS = {"turns": "turn_tally", "summaries": "summary_tally"}
# By translation. One that has come in since they were read is left to the next refresh.
Memberships = Mapping[int, tuple[str, ...]]


def of_campaign(
    setup: TranslationSetup, chrf_scores: Mapping[str, float]
) -> tuple[dict[str, Any], dict[str, float]]:
    """The report, and the chrF scores to keep for the next one."""
    covered = current_texts.counted(setup.campaign, include_unreviewed=True)
    taggings = Tagging.objects.filter(
        translation__in=covered, tagger=setup.tagger, used_ner=setup.uses_ner
    )
    groups_of = _groups_of(covered)
    groups = {
        group: {part: describe(tally) for part, tally in parts.items()}
        for group, parts in _totals(taggings, groups_of).items()
    }
    for part, column in PARTS.items():
        rows = _sums(taggings, groups_of, column)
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


def _groups_of(covered: QuerySet[Translation]) -> Memberships:
    """Until some translation is drafted, the free ones are no group of their own."""
    described = current_texts.with_draft_group(covered)
    rows = list(described.values_list("pk", "assignment__member", "draft_group"))
    is_split = any(own == draft_groups.DRAFTED for *_, own in rows)
    counts_in = draft_groups.COUNTS_IN if is_split else {}
    return {
        pk: (EVERYONE, str(member or IMPORTED), *counts_in.get(own, ())) for pk, member, own in rows
    }


def _totals(taggings: QuerySet[Tagging], groups_of: Memberships) -> dict[str, dict[str, Tally]]:
    alike: defaultdict[tuple[str, ...], list[list[Tally]]] = defaultdict(list)
    for translation, *tallies in taggings.values_list("translation", *PARTS.values()).iterator():
        own = alike[groups_of.get(translation, ())]
        own.append(tallies)
        if len(own) > current_texts.PER_CHUNK:  # added up on the way, so memory stays small
            own[:] = [_add(own)]
    held: dict[str, list[list[Tally]]] = {EVERYONE: []}
    for groups, own in alike.items():
        added = _add(own)
        for group in groups:
            held.setdefault(group, []).append(added)
    return {group: dict(zip(PARTS, _add(own), strict=True)) for group, own in held.items()}


def _sums(
    taggings: QuerySet[Tagging], groups_of: Memberships, column: str
) -> Mapping[str, intervals.Rows]:
    """For each group, what each of its translations adds to the measures."""
    held = defaultdict(list)
    rows = taggings.values_list("translation", "translation__task__document__external_id", column)
    for translation, chat, tally in rows.iterator():
        if tally:
            row = (chat, sums.of_tally(tally))
            for group in groups_of.get(translation, ()):
                held[group].append(row)
    return held


def _add(rows: list[list[Tally]]) -> list[Tally]:
    return [total(row[part] for row in rows) for part in range(len(PARTS))]
