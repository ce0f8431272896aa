from django.db import models

from generation.ml.training.curves import Curve
from generation.models.jobs import Job


class Training(models.Model):
    """A model that a worker trains into a folder."""

    kind = models.CharField(max_length=20)
    out = models.TextField()
    settings = models.JSONField()
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    notes = models.JSONField(default=list)
    losses = models.JSONField(null=True)
    seconds_left = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # Set when a lead's model is deleted, with its folder.
    deleted_at = models.DateTimeField(null=True)

    @property
    def curve(self) -> Curve:
        return Curve(**self.losses) if self.losses else Curve(steps=0)
