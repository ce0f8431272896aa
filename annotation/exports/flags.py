"""The table with a row for each flag. No release has it."""

from collections.abc import Iterator
from datetime import datetime

from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign, Flag


def _rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    names = options.names(campaign)
    flags = Flag.objects.filter(assignment__member__campaign=campaign).order_by("pk")
    for flag in flags.select_related("assignment__task__document").iterator():
        task = flag.assignment.task
        yield {
            **{"flag": flag.pk, "document": task.document.external_id, "task": task.pk},
            **{"gold_use": task.gold_use, "annotator": names[flag.assignment.member_id]},
            **{"reason": flag.reason, "flagged_at": _time(flag.created_at), "answer": flag.answer},
            "answered_by": names.get(flag.answered_by_id or 0),
            "answered_at": _time(flag.answered_at),
            "resolved": flag.is_resolved,
            "resolved_by": names.get(flag.resolved_by_id or 0),
            "resolved_at": _time(flag.resolved_at),
            "simulated": campaign.is_simulated,
        }


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None


TABLE = Table(
    columns={
        **{"flag": int, "document": str, "task": int},
        **dict.fromkeys(("gold_use", "annotator", "reason", "flagged_at"), str),
        **dict.fromkeys(("answer", "answered_by", "answered_at"), str),
        **{"resolved": bool, "resolved_by": str, "resolved_at": str, "simulated": bool},
    },
    rows=_rows,
)
