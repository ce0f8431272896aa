"""The queue of flagged and disputed tasks, and a lead's rulings on them."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Max

from annotation import audit
from annotation.engine import gates
from annotation.engine.locks import lock_task
from annotation.errors import Conflict
from annotation.models import Adjudication, Assignment, Campaign, Flag, Person, Ruling, Task
from annotation.quality.gold import RETIRED, Answers
from annotation.questions import tallies


@dataclass(frozen=True)
class Dispute:
    task: int
    flags: int
    skips: int
    close_calls: int  # questions that were tied, or settled by one vote
    dissent: int  # votes against a majority
    is_settled: bool  # adjudicated, and not flagged since


def queue(campaign: Campaign) -> list[Dispute]:
    """Flagged tasks first, then the most disputed. Only tasks with all their votes are disputed."""
    dissent: Counter[int] = Counter()
    close: Counter[int] = Counter()
    for task, tally in tallies.counted(campaign):
        if tally.dissent and len(tally.votes) >= campaign.overlap:
            dissent[task] += tally.dissent
            close[task] += tally.is_close

    flagged = Flag.objects.filter(assignment__member__campaign=campaign).values("assignment__task")
    flags = {
        row["assignment__task"]: row
        for row in flagged.annotate(count=Count("pk"), last=Max("created_at")).order_by()
    }
    skipped = Assignment.objects.filter(member__campaign=campaign, state=Assignment.State.SKIPPED)
    skips = dict(skipped.values_list("task").annotate(Count("pk")).order_by())
    latest = Adjudication.objects.filter(task__campaign=campaign, is_latest=True)
    ruled = dict(latest.values_list("task", "created_at"))
    retired = set(campaign.tasks.filter(gold_use__in=Task.RETIRED).values_list("pk", flat=True))
    disputes = [
        Dispute(
            task,
            flags[task]["count"] if task in flags else 0,
            skips.get(task, 0),
            close[task],
            dissent[task],
            task in ruled and not (task in flags and flags[task]["last"] > ruled[task]),
        )
        for task in {*flags, *skips, *ruled, *dissent} - retired
    ]
    return sorted(disputes, key=lambda d: (-d.flags, -d.close_calls, -d.skips, -d.dissent, d.task))


@transaction.atomic
def adjudicate(task: Task, answers: Answers, *, note: str = "", by: Person) -> None:
    """With no answers, this records that the lead has looked and accepts the majorities."""
    if lock_task(task.pk).is_retired:
        raise Conflict(RETIRED)
    gates.require_same_questions(task.campaign)
    if latest := task.adjudications.filter(is_latest=True).first():
        flagged_since = Flag.objects.filter(assignment__task=task, created_at__gt=latest.created_at)
        if (latest.note, Ruling.standing([task])) == (note, answers) and not flagged_since.exists():
            return
        task.adjudications.update(is_latest=False)
    adjudication = task.adjudications.create(author=by, note=note)
    Ruling.objects.bulk_create(
        Ruling(adjudication=adjudication, candidate_id=candidate, question=question, value=value)
        for (candidate, question), value in answers.items()
    )
    detail = f"Document {task.document.external_id}; rulings: {len(answers)}."
    audit.record("Adjudicated", by=by, campaign=task.campaign, detail=detail)
