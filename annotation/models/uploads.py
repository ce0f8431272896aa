import uuid

from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.people import Person


class Upload(models.Model):
    """A file between its upload and its import. In the database, so any web process has it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, models.CASCADE, related_name="uploads")
    # The campaign that it is to be added to. Null if it is for a new one.
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=255)
    data = models.BinaryField()
    # Blank until the uploader says otherwise than the file does.
    format = models.CharField(max_length=10, blank=True)
    encoding = models.CharField(max_length=20, blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
