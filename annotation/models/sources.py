"""A campaign's own changes to its sources. The corpus is shared, so it never changes."""

from django.db import models

from annotation.models.campaigns import Campaign
from annotation.models.people import Person
from corpora.models import Document

MAX_NOTE_LENGTH = 500


class SourceVersion(models.Model):
    """A lead's corrected text of a document. Version 1 is the document itself, and has no row."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="source_versions")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    number = models.PositiveIntegerField()
    source = models.TextField()  # for a chat, its turns as "Speaker: text" lines
    turns = models.JSONField(default=list)  # of a chat, each as [speaker, text]
    summary = models.TextField(null=True)  # noqa: DJ001 (null if annotators are not shown it)
    # Whether it corrects a chat's imported translation, which annotators are shown.
    is_translation = models.BooleanField(default=False)
    # Whether new tasks replaced those of the version before, with all the work on them.
    is_redone = models.BooleanField()
    note = models.TextField(blank=True)
    author = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "document", "number"], name="one_source_version_per_number"
            )
        ]


class Withdrawal(models.Model):
    """A document that a campaign does without. It need not have a task yet."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="withdrawals")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    author = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "document"], name="one_withdrawal_each")
        ]
