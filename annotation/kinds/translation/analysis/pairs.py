"""How far two translations of one chat agree."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, groupby
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from annotation.kinds.translation import current_texts
from annotation.kinds.translation.analysis import intervals
from annotation.models import Translation
from corpora.codemix.draft_groups import DRAFTED

LISTED = 10
MEANS = ("chrf", "c_u_gap")


class Side(NamedTuple):
    chat: str
    translation: Any  # its id
    c_u: list[float]
    draft_group: str | None


def of_campaign(
    tagged: QuerySet[Translation], known: Mapping[str, float]
) -> tuple[dict[str, Any], dict[str, float]]:
    """The agreement, and each pair's chrF to cache. Pairs in `known` are not scored again."""
    doubled = tagged.values("task").annotate(sides=Count("pk")).filter(sides__gt=1).values("task")
    chosen = current_texts.with_draft_group(tagged.filter(task__in=doubled)).order_by("task", "pk")
    columns = ("task__document__external_id", "pk", "tagging__c_u", "draft_group")
    rows = list(chosen.values_list(*columns, "tagging__version_number"))
    numbers, scores = {row[1]: row[-1] for row in rows}, {}

    def cached_chrf(*pair: int) -> float:
        key = " ".join(f"{pk}.{numbers[pk]}" for pk in pair)
        if key in known:
            scores[key] = known[key]
        else:
            written = current_texts.segments({pk: numbers[pk] for pk in pair})
            scores[key] = chrf(*([text for text, _ in written[pk][:-1]] for pk in pair))
        return scores[key]

    return agreement([Side(*row[:-1]) for row in rows], cached_chrf), scores


def agreement(sides: Iterable[Side], chrf_of: Callable[[Any, Any], float]) -> dict[str, Any]:
    """Means over the pairs. A chat's translations must be adjacent in `sides`."""
    pairs: list[dict[str, Any]] = [
        {
            "chat": chat,
            "translations": [a.translation, b.translation],
            "chrf": chrf_of(a.translation, b.translation),
            "c_u_gap": fmean(abs(x - y) for x, y in zip(a.c_u, b.c_u, strict=True)),
        }
        for chat, own in groupby(sides, key=lambda side: side.chat)
        for a, b in combinations(own, 2)
        # A late submit can give two edits of one machine translation, which are not independent.
        if not a.draft_group == b.draft_group == DRAFTED
    ]
    return {
        "chats": len({pair["chat"] for pair in pairs}),
        **{key: fmean(pair[key] for pair in pairs) if pairs else None for key in MEANS},
        "intervals": _intervals(pairs),
        "furthest_apart": sorted(pairs, key=lambda pair: pair["chrf"])[:LISTED],
    }


def _intervals(pairs: list[dict[str, Any]]) -> intervals.Intervals:
    rows = [(pair["chat"], {"pairs": 1} | {key: pair[key] for key in MEANS}) for pair in pairs]
    return intervals.of_measures(
        lambda sums: {key: sums[key] / sums["pairs"] for key in MEANS}, intervals.by_chat(rows)
    )


def chrf(first: Sequence[str], second: Sequence[str]) -> float:
    """Over the turns. Neither side is the reference, so it is the mean of both directions."""
    from sacrebleu.metrics.chrf import CHRF  # here, since most processes never need its memory

    metric = CHRF()
    return fmean(metric.corpus_score(x, [y]).score for x, y in ((first, second), (second, first)))
