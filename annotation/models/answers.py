from django.db import models

from annotation.models.work import Assignment
from generation.models import Candidate

MAX_REASON_LENGTH = 2000  # of a flag or a skip


class Revision(models.Model):
    """One submitted version of an assignment's answers. A correction adds one and edits none."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    # The guidelines that its author had. Null for votes that were collected elsewhere.
    guideline_version = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "number"], name="one_revision_per_number")
        ]


class Judgment(models.Model):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="judgments", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="judgments")
    content = models.BooleanField()
    truthful = models.BooleanField()
    grammatical = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "candidate"], name="one_judgment_each")
        ]


class Rating(models.Model):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="ratings", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="ratings")
    coherence = models.PositiveSmallIntegerField()
    consistency = models.PositiveSmallIntegerField()
    fluency = models.PositiveSmallIntegerField()
    relevance = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["revision", "candidate"], name="one_rating_each"),
            models.CheckConstraint(
                condition=models.Q(
                    coherence__range=(1, 5),
                    consistency__range=(1, 5),
                    fluency__range=(1, 5),
                    relevance__range=(1, 5),
                ),
                name="ratings_are_on_the_scale",
            ),
        ]


class Flag(models.Model):
    """An annotator's note to the lead that something is wrong with a task."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="flags")
    reason = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
