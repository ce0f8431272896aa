"""The queue of flagged and disputed tasks, and a lead's rulings on them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Count

from annotation import audit
from annotation.engine import gates
from annotation.engine.locks import lock_task
from annotation.errors import Conflict
from annotation.messaging import flags
from annotation.models import Adjudication, Assignment, Campaign, Person, Ruling, Task
from annotation.quality.gold import RETIRED, Answers
from annotation.questions import tallies


@dataclass(frozen=True)
class Dispute:
    task: int
    flags: int
    open_flags: int
    skips: int
    close_calls: int  # questions that were tied, or settled by one vote
    dissent: int  # votes against a majority
    is_settled: bool  # adjudicated, and with no open flag


def disagreements(campaign: Campaign, **filters: Any) -> Iterator[tuple[int, tallies.Tally]]:
    """The tallies that make a task disputed. Only a task with all its votes can be."""
    for task, tally in tallies.counted(campaign, **filters):
        if tally.dissent and len(tally.votes) >= campaign.overlap:
            yield task, tally


def queue(campaign: Campaign) -> list[Dispute]:
    """Tasks with open flags first, then the most disputed."""
    dissent: Counter[int] = Counter()
    close: Counter[int] = Counter()
    for task, tally in disagreements(campaign):
        dissent[task] += tally.dissent
        close[task] += tally.is_close

    flagged = flags.counts(campaign)
    still_open = {task: counts.open for task, counts in flagged.items() if counts.open}
    skipped = Assignment.objects.filter(member__campaign=campaign, state=Assignment.State.SKIPPED)
    skips = dict(skipped.values_list("task").annotate(Count("pk")).order_by())
    latest = Adjudication.objects.filter(task__campaign=campaign, is_latest=True)
    ruled = set(latest.values_list("task", flat=True))
    retired = set(campaign.tasks.filter(gold_use__in=Task.RETIRED).values_list("pk", flat=True))
    disputes = [
        Dispute(
            task,
            flagged[task].total if task in flagged else 0,
            still_open.get(task, 0),
            skips.get(task, 0),
            close[task],
            dissent[task],
            task in ruled and task not in still_open,
        )
        for task in {*still_open, *skips, *ruled, *dissent} - retired
    ]
    return sorted(
        disputes, key=lambda d: (-d.open_flags, -d.close_calls, -d.skips, -d.dissent, d.task)
    )


@transaction.atomic
def adjudicate(
    task: Task, answers: Answers, *, note: str = "", by: Person, last_flag: int | None = None
) -> None:
    """With no answers, this records that the lead has looked and accepts the majorities.

    It resolves the task's flags, or with `last_flag` those up to that id.
    """
    if lock_task(task.pk).is_retired:
        raise Conflict(RETIRED)
    gates.require_same_questions(task.campaign)
    resolved = flags.resolve_all_on(task, by=by, up_to=last_flag)
    Task.objects.filter(pk=task.pk, awaits_ruling=True).update(awaits_ruling=False)
    if latest := task.adjudications.filter(is_latest=True).first():
        if (latest.note, Ruling.standing([task])) == (note, answers) and not resolved:
            return
        task.adjudications.update(is_latest=False)
    adjudication = task.adjudications.create(author=by, note=note)
    Ruling.objects.bulk_create(
        Ruling(adjudication=adjudication, candidate_id=candidate, question=question, value=value)
        for (candidate, question), value in answers.items()
    )
    detail = f"Document {task.document.external_id}; rulings: {len(answers)}."
    audit.record("Adjudicated", by=by, campaign=task.campaign, detail=detail)
