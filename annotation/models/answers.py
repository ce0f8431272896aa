from django.db import models

from annotation.models.work import Assignment
from generation.models import Candidate

MAX_REASON_LENGTH = 2000  # of a skip, a flag, its answer or a notice


class Revision(models.Model):
    """One submitted version of an assignment's answers. A correction adds one and edits none."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    # The guidelines that its author had. Null for votes that were collected elsewhere.
    guideline_version = models.PositiveIntegerField(null=True)
    # The version of the source that its author had in view.
    source_version = models.PositiveIntegerField(default=1, db_default=1)
    # The time that a correction took, if it was timed. The first answer's is on the assignment.
    correcting_seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "number"], name="one_revision_per_number")
        ]


class Answer(models.Model):
    """A revision's answers about one candidate. Use it through `questions.answer_store`."""

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="answers", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="answers")
    # By question. A row for each question would take twice as long to write, and thrice to read.
    values = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "candidate"], name="one_answer_each")
        ]
