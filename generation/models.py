from datetime import timedelta
from pathlib import Path

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from corpora.models import Corpus, Document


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


class Run(models.Model):
    """Where candidates came from: one generator with one set of settings, or one file."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="runs")
    imported_from = models.TextField(blank=True)
    model = models.TextField(blank=True)
    lengths = models.JSONField(default=list)
    requested_beam = models.PositiveSmallIntegerField(null=True)
    # The first worker to start the run fills these in.
    beam = models.PositiveSmallIntegerField(null=True)
    revision = models.TextField(blank=True)
    device = models.CharField(max_length=40, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def model_name(self) -> str:
        """Without the way to its folder, which is the server's business."""
        return Path(self.model).name if Path(self.model).is_absolute() else self.model


class CandidateSet(models.Model):
    class State(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"

    run = models.ForeignKey(Run, models.PROTECT, related_name="sets")
    document = models.ForeignKey(Document, models.PROTECT, related_name="candidate_sets")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="sets")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    error = models.TextField(blank=True)
    seconds = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "document"], name="one_set_per_run_and_document")
        ]


# Sets that a worker will get to. Those of a cancelled or failed job are pending too, but stopped.
UNDER_WAY = models.Q(state=CandidateSet.State.PENDING, job__state__in=Job.ACTIVE)
READY = models.Q(state=CandidateSet.State.READY)
# A set fails alone, or with its job. For any other set this is null.
CAUSE_OF_FAILURE = models.Case(
    models.When(state=CandidateSet.State.FAILED, then="error"),
    models.When(state=CandidateSet.State.PENDING, job__state=Job.State.FAILED, then="job__error"),
)


class Candidate(models.Model):
    candidate_set = models.ForeignKey(CandidateSet, models.PROTECT, related_name="candidates")
    position = models.PositiveSmallIntegerField()
    text = models.TextField()
    # Imported candidates may lack these.
    length = models.PositiveSmallIntegerField(null=True)
    score = models.FloatField(null=True)
    order = models.JSONField(null=True)
    tokens = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["candidate_set", "position"], name="one_candidate_per_position"
            )
        ]

    @property
    def words(self) -> int:
        return len(self.text.split())
