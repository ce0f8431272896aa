from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.people import Person


class ErasedName(models.Model):
    """A salted hash of a name that an erased person had in a campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="erased_names")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    length = models.PositiveSmallIntegerField()  # in characters, for finding it in a text

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "person", "digest"], name="one_row_per_erased_name"
            )
        ]
