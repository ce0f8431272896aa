"""Gold for small campaigns: the first candidate is bad throughout, and the rest are good."""

from annotation.engine.sources import reveal
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Assignment
from annotation.quality import gold
from tests.support.study import claim, submit


def right_answers(task):
    return {
        (candidate.pk, field): int(candidate.position > 0)
        for candidate in task.distinct_candidates
        for field in FIELDS
    }


def make_gold(campaign, document, use):
    task = campaign.tasks.get(document__external_id=document)
    reasons = {task.distinct_candidates[0].pk: "It says too little."}
    gold.save(task, use=use, answers=right_answers(task), reasons=reasons, by=None)
    return task


def answer_well(assignment):
    assignment = Assignment.objects.get(pk=assignment.pk)
    right = right_answers(assignment.task)
    given = [
        {"candidate": pk} | {field: bool(right[pk, field]) for field in FIELDS}
        for pk in assignment.shown_order
    ]
    reveal(assignment)
    return submit(assignment, {"answers": given})


def work_well(member):
    done = []
    while isinstance(assignment := claim(member), Assignment):
        done.append(answer_well(assignment))
    return done


def configure(campaign, **fields):
    type(campaign).objects.filter(pk=campaign.pk).update(**fields)
    campaign.refresh_from_db()
