"""Add translations' tallies up into the statistics of the corpus and of each group."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from annotation.kinds.translation import current_texts
from annotation.kinds.translation.analysis import intervals, pairs
from annotation.kinds.translation.analysis.figures import UNITS, Described
from annotation.models import TranslationSetup
from corpora.codemix import draft_groups, sums
from corpora.codemix.languages import Language
from corpora.codemix.report import describe
from corpora.codemix.tally import Tally, total

# A group's key is a translator's member id, one of `draft_groups`, or one of these two.
EVERYONE, IMPORTED = "all", "imported"


class Tallied(NamedTuple):
    chat: str
    translator: str  # the key of their group
    draft_group: str | None  # None for an imported translation
    tallies: Mapping[str, Tally]  # by part


def of_campaign(
    setup: TranslationSetup, chrf_scores: Mapping[str, float]
) -> tuple[dict[str, Any], dict[str, float]]:
    """The report, and the chrF scores to keep for the next one."""
    covered = current_texts.counted(setup.campaign, include_unreviewed=True)
    tagged = covered.filter(tagging__tagger=setup.tagger, tagging__used_ner=setup.uses_ner)
    rows = current_texts.with_draft_group(tagged).values_list(
        *("task__document__external_id", "assignment__member", "draft_group"),
        *("tagging__turn_tally", "tagging__summary_tally"),
    )
    groups = by_group(
        (
            Tallied(chat, str(member or IMPORTED), group, {"turns": turns, "summaries": summary})
            for chat, member, group, turns, summary in rows.iterator()
        ),
        setup.campaign.language,
    )
    agreement, chrf_scores = pairs.of_campaign(tagged, chrf_scores)
    report = {
        "tagger": setup.tagger,
        "uses_ner": setup.uses_ner,
        "untagged": max(covered.count() - groups[EVERYONE]["turns"]["conversations"], 0),
        "groups": groups,
        "agreement": agreement,
    }
    return report, chrf_scores


def by_group(
    translations: Iterable[Tallied], language: Language
) -> dict[str, dict[str, Described]]:
    """Each group's statistics, of its turns and of its summaries."""
    # Translations that count in the same groups are added up once, and not once for each group.
    alike: defaultdict[tuple[tuple[str, ...], str], list[Tally]] = defaultdict(list)
    chats, tallies = defaultdict(list), defaultdict(list)
    for one in translations:
        groups = (EVERYONE, one.translator, *draft_groups.COUNTS_IN.get(one.draft_group or "", ()))
        for part, tally in one.tallies.items():
            (own := alike[groups, part]).append(tally)
            if len(own) > current_texts.PER_CHUNK:  # keeps memory small
                own[:] = [total(own)]
            row = (one.chat, sums.of_tally(tally, language))
            for group in groups if tally else ():
                chats[group, part].append(row)
    for (groups, part), own in alike.items():
        added = total(own)
        for group in groups:
            tallies[group, part].append(added)

    def described(key: tuple[str, str]) -> Described:
        return describe(total(tallies[key]), language) | {
            "intervals": intervals.of_chats(chats[key])
        }

    present = dict.fromkeys([EVERYONE, *(group for group, _ in tallies)])
    # Without any machine translation, the free translations have nothing to be compared with.
    unused = () if draft_groups.DRAFTED in present else draft_groups.GROUPS
    return {g: {part: described((g, part)) for part in UNITS} for g in present if g not in unused}
