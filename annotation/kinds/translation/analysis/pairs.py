"""How far two translations of one chat agree."""

from collections.abc import Mapping, Sequence
from itertools import combinations, groupby
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from sacrebleu.metrics.chrf import CHRF

from annotation.kinds.translation import current_texts
from annotation.kinds.translation.analysis import intervals
from annotation.models import Tagging

LISTED = 10
MEANS = ("chrf", "c_u_gap")


class Side(NamedTuple):
    task: int
    chat: str
    translation: int
    version_number: int
    c_u: list[float]
    machine_translation: int | None


def agreement(
    taggings: QuerySet[Tagging], known: Mapping[str, float]
) -> tuple[dict[str, Any], dict[str, float]]:
    """Means over pairs, and every pair's chrF. Those in `known` are not scored again."""
    by_task = taggings.values("translation__task").annotate(sides=Count("pk"))
    doubled = by_task.filter(sides__gt=1).values("translation__task")
    rows = taggings.filter(translation__task__in=doubled).values_list(
        *("translation__task", "translation__task__document__external_id"),
        *("translation", "version_number", "c_u"),
        "translation__assignment__initial_text__machine_translation",
    )
    sides = [Side(*row) for row in rows.order_by("translation__task", "translation")]
    pairs: list[dict[str, Any]] = []
    scores = {}
    for _, own in groupby(sides, key=lambda side: side.task):
        for a, b in combinations(own, 2):
            if (
                a.machine_translation and b.machine_translation
            ):  # as after a late submit; not independent
                continue
            key = f"{a.translation}.{a.version_number} {b.translation}.{b.version_number}"
            scores[key] = known[key] if key in known else _chrf(a, b)
            pairs.append(
                {
                    "chat": a.chat,
                    "translations": [a.translation, b.translation],
                    "chrf": scores[key],
                    "c_u_gap": c_u_gap(a.c_u, b.c_u),
                }
            )
    return summary(pairs), scores


def summary(pairs: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "chats": len({pair["chat"] for pair in pairs}),
        "chrf": fmean(pair["chrf"] for pair in pairs) if pairs else None,
        "c_u_gap": fmean(pair["c_u_gap"] for pair in pairs) if pairs else None,
        "intervals": _intervals(pairs),
        "furthest_apart": sorted(pairs, key=lambda pair: pair["chrf"])[:LISTED],
    }


def _intervals(pairs: list[dict[str, Any]]) -> intervals.Intervals:
    rows = [(pair["chat"], {"pairs": 1} | {key: pair[key] for key in MEANS}) for pair in pairs]
    return intervals.of_measures(
        lambda sums: {key: sums[key] / sums["pairs"] for key in MEANS}, intervals.by_chat(rows)
    )


def _chrf(a: Side, b: Side) -> float:
    written = current_texts.segments([(side.translation, side.version_number) for side in (a, b)])
    first, second = ([text for text, _ in written[side.translation][:-1]] for side in (a, b))
    return chrf(first, second)


def c_u_gap(first: Sequence[float], second: Sequence[float]) -> float:
    return fmean(abs(x - y) for x, y in zip(first, second, strict=True))


def chrf(first: Sequence[str], second: Sequence[str]) -> float:
    """Over the turns. Neither side is the reference, so it is the mean of both directions."""
    metric = CHRF()
    return fmean(metric.corpus_score(x, [y]).score for x, y in ((first, second), (second, first)))
