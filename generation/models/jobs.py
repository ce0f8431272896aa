from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone


class Job(models.Model):
    """A chunk of work. This row is the truth; its Celery message carries only the id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    task = models.CharField(max_length=100)
    # The id of what the task works on, for tasks that need one.
    subject = models.BigIntegerField(null=True)
    queue = models.CharField(max_length=20)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    # Rises with every claim. A worker may write only while the number is still its own.
    attempt = models.PositiveIntegerField(default=0)
    failures_in_a_row = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    error = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)
    lease_ends_at = models.DateTimeField(null=True)
    # When it entered its present state.
    changed_at = models.DateTimeField(db_default=Now())
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["subject", "task", "state"], name="jobs_by_subject")]

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def failure(self) -> str:
        """The error of a job that has failed for good. One that will be retried has none yet."""
        return self.error if self.state == self.State.FAILED else ""


class Heartbeat(models.Model):
    """A worker's or the sweeper's latest sign of life."""

    class Role(models.TextChoices):
        WORKER = "worker"
        SWEEPER = "sweeper"

    LOST_AFTER = timedelta(seconds=30)

    role = models.CharField(max_length=10, choices=Role)
    name = models.CharField(max_length=300)
    host = models.CharField(max_length=255)
    queues = models.JSONField(default=list)
    device = models.CharField(max_length=100, blank=True)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["role", "name"], name="one_heartbeat_each")]

    @property
    def is_lost(self) -> bool:
        return timezone.now() - self.seen_at > self.LOST_AFTER
