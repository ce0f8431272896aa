"""The drill proves nothing unless its rules notice damage."""

import pytest

from annotation import models
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Campaign, Member, Revision, Seat
from benchmarks.drill.rules import Answer, offences
from generation.models import Job
from tests.support.study import answer, campaign_of, claim, team

LOST = "acknowledged answers that are missing or changed"
UNASKED = "stored answers that are repeats or were never sent"


@pytest.fixture
def acknowledged(sqlite):
    """Of a task that both its annotators have answered."""
    told = []
    for member in team(campaign_of(1, overlap=2), 2):
        assignment = answer(claim(member))
        rows = tuple((text, True, True, True) for text in ("Rather longer.", "Short."))
        told.append(Answer(member.name, assignment.pk, 1, rows))
    return told


def broken(acknowledged):
    return {rule: count for rule, count in offences(acknowledged, lengths=()).items() if count}


def test_sound_tables_break_no_rule(acknowledged):
    assert broken(acknowledged) == {}


def test_a_lost_answer_is_noticed(acknowledged):
    revision = Revision.objects.last()
    models.Answer.objects.filter(revision=revision).delete()
    revision.delete()
    assert broken(acknowledged) == {LOST: 1}


def test_an_answer_that_is_stored_twice_is_noticed(acknowledged):
    rows = list(models.Answer.objects.filter(revision=Revision.objects.last()))
    again = Revision.objects.last()
    again.pk, again.number = None, 2
    again.save()
    for row in rows:
        row.pk, row.revision = None, again
        row.save()
    assert broken(acknowledged) == {UNASKED: 1}


def test_an_answer_that_is_changed_or_half_stored_is_noticed(acknowledged):
    models.Answer.objects.filter(pk=models.Answer.objects.first().pk).update(
        values=dict.fromkeys(FIELDS, False)
    )
    models.Answer.objects.last().delete()
    assert broken(acknowledged) == {LOST: 2, UNASKED: 2}


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        (lambda: Campaign.objects.update(overlap=1), "tasks with more than N answers"),
        (lambda: Seat.objects.last().delete(), "tasks with fewer than N that count"),
        (
            lambda: Member.objects.filter(person__username="ann-0").update(answered_count=2),
            "people whose count of answers is wrong",
        ),
        (lambda: Job.objects.create(state="running"), "jobs that did not finish"),
        (lambda: Job.objects.create(state="failed"), "jobs that did not finish"),
    ],
)
def test_other_damage_is_noticed(acknowledged, damage, rule):
    damage()
    assert broken(acknowledged) == {rule: 1}
