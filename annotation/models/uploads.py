import uuid

from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.people import Person
from generation.models import Job


class Upload(models.Model):
    """An uploaded file until it is imported, and for a day afterwards its import report."""

    class Holds(models.TextChoices):
        DOCUMENTS = "documents"
        VOTES = "votes"
        SUMMARIES = "summaries"
        SCORES = "scores"

    class State(models.TextChoices):
        CHECKING = "checking"
        CHECKED = "checked"
        IMPORTING = "importing"
        IMPORTED = "imported"

    BUSY = (State.CHECKING, State.IMPORTING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, models.CASCADE, related_name="uploads")
    # The campaign that it is to be added to. Null if it is for a new one.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    holds = models.CharField(max_length=10, choices=Holds, default=Holds.DOCUMENTS)
    name = models.CharField(max_length=255)
    is_small = models.BooleanField(default=False)
    options = models.JSONField(default=dict)  # how it is read
    choices = models.JSONField(default=dict)  # what its owner chose when confirming the import
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    report = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    @property
    def failure(self) -> str:
        """Why its job gave up, if it did."""
        if self.state in self.BUSY and self.job and self.job.state not in (*Job.ACTIVE, "done"):
            return self.job.error or "it was cancelled"
        return ""

    @property
    def is_busy(self) -> bool:
        return self.state in self.BUSY and not self.failure

    @property
    def is_confirmed(self) -> bool:
        return self.state in (self.State.IMPORTING, self.State.IMPORTED) and not self.failure


class UploadFile(models.Model):
    """A part of a file. It is in the database, so that any web process and any worker has it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    role = models.CharField(max_length=10)
    name = models.CharField(max_length=255)
    data = models.BinaryField()
