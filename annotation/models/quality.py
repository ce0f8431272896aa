from collections.abc import Iterable

from django.db import models

from annotation.models.campaigns import Campaign, Member
from annotation.models.people import Person
from annotation.models.work import Task
from generation.models import Candidate


class GoldAnswer(models.Model):
    """The right answer to one question about one candidate. A question with none is not scored."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="gold_answers", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+")
    question = models.TextField()  # the key of a criterion
    value = models.SmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task", "candidate", "question"], name="one_gold_answer_each"
            )
        ]


class GoldReason(models.Model):
    """Why a candidate's gold answers are what they are."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="gold_reasons", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+")
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "candidate"], name="one_gold_reason_each")
        ]


class Adjudication(models.Model):
    """A lead's look at a task. The latest one stands, beside the majority and never over it."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="adjudications")
    author = models.ForeignKey(Person, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    is_latest = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=models.Q(is_latest=True), name="one_latest_adjudication"
            )
        ]


class Ruling(models.Model):
    """The lead's own answer to one question about one candidate."""

    adjudication = models.ForeignKey(
        Adjudication, models.PROTECT, related_name="rulings", db_index=False
    )
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="+")
    question = models.TextField()  # the key of a criterion
    value = models.SmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["adjudication", "candidate", "question"], name="one_ruling_each"
            )
        ]

    @classmethod
    def standing(cls, tasks: Iterable[Task]) -> dict[tuple[int, str], int]:
        """The values, by candidate id and question."""
        latest = cls.objects.filter(adjudication__task__in=tasks, adjudication__is_latest=True)
        rows = latest.values_list("candidate", "question", "value")
        return {(candidate, question): value for candidate, question, value in rows}


class AuditEntry(models.Model):
    """An act that changed who works, what counts, or who may do what."""

    # Null for acts that concern the whole site.
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="audit_entries")
    # Null for a command, or for a rule that acted by itself.
    actor = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=100)
    # Kept apart from the text, so that anonymising a member also reaches the log.
    member = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    detail = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
