"""Each gold task's scores so far, and how many annotators have yet to meet it."""

from django.db.models import Count

from annotation.models import Assignment, Campaign, Member, Task
from annotation.models.work import for_listing
from annotation.quality import scores

Use = Task.GoldUse


def by_use(campaign: Campaign) -> dict[str, list[dict[str, object]]]:
    """Each task with its `score`, its `takers`, and how many at work it is still `new_to`."""
    marks = scores.marked(campaign, Use.QUIZ, Use.CHECK)
    by_task, takers = scores.scores_by(marks, "task"), marks.groupby("task")["member"].nunique()
    working = campaign.members.filter(
        role=Member.Role.ANNOTATOR, status=Member.Status.ACTIVE, hold=""
    ).exclude(origin=Member.Origin.IMPORTED)
    tasks = campaign.tasks.filter(gold_use__in=Use)
    # By source, since corruptions share theirs with the set that they stand in for.
    seen = Assignment.objects.filter(
        member__in=working, task__document__in=tasks.values("document")
    )
    by_source = seen.exclude(state=Assignment.State.EXPIRED).values_list(
        "task__document", "task__pair"
    )
    counts = by_source.annotate(Count("member", distinct=True))
    met = {(document, pair): count for document, pair, count in counts}
    people = working.count()
    rows: dict[str, list[dict[str, object]]] = {use: [] for use in Use.values}
    for task in for_listing(tasks).order_by("document"):
        rows[task.gold_use].append(
            {
                "task": task,
                "score": by_task.get(task.pk),
                "takers": takers.get(task.pk, 0),
                "new_to": people - met.get((task.document_id, task.pair), 0),
            }
        )
    return rows
