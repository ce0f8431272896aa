from django.db import models

from annotation.models.work import Assignment


class Edit(models.Model):
    """A value for one field of a task. Its writer's next edit takes its row; nothing deletes it."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        REPLACED = "replaced"  # by someone who had it in view
        DISCARDED = "discarded"

    class Origin(models.TextChoices):
        TYPED = "typed"
        REVIEWER = "reviewer"
        STORED = "stored"  # the stored answer, beside an edit whose writer had not seen it

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="edits")
    position = models.PositiveSmallIntegerField()
    value = models.JSONField(null=True)
    # The suggestion that the value began from.
    suggestion = models.TextField(blank=True)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.TYPED)
    # The tab, and its own count of its edits, which together make a repeat harmless.
    writer = models.CharField(max_length=40, blank=True)
    sequence = models.PositiveBigIntegerField(default=0)
    # The draft's version when it was saved, and when it stopped being open.
    version = models.PositiveIntegerField()
    closed_version = models.PositiveIntegerField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
