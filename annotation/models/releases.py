from django.db import models
from django.utils.text import slugify

from annotation.models.campaigns import Campaign
from generation.models import Job

MAX_STEM_LENGTH = 60


class Release(models.Model):
    """A campaign's data set as it stood at one moment. Once made, it never changes."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=40)
    choices = models.JSONField()  # as `releases.choices.Choices`
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(auto_now_add=True)
    # The job fills these in.
    made_at = models.DateTimeField(null=True)
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    notes = models.JSONField(default=list)  # what to look at before publishing it

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="one_release_per_name")
        ]

    @property
    def folder_name(self) -> str:
        """Not the campaign's slug, which often comes from the name of someone's file."""
        stem = slugify(self.choices["title"])[:MAX_STEM_LENGTH].strip("-")
        return f"{stem or self.campaign.kind}-{self.name}"

    @property
    def state(self) -> str:
        if self.made_at:
            return "ready"
        return str(self.job.state) if self.job.state in Job.ACTIVE else "failed"

    @property
    def failure(self) -> str:
        return (self.job.error or "it was cancelled") if self.state == "failed" else ""


class ReleasePart(models.Model):
    """A piece of the zip. In the database, so that every host and every backup has it."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="parts")
    data = models.BinaryField()
