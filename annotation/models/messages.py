from django.db import models

from annotation.models.campaigns import Campaign, Member
from annotation.models.work import Assignment


class Flag(models.Model):
    """An annotator's note to the lead that something is wrong with a task, and the answer to it."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="flags")
    reason = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    answer = models.TextField(blank=True, db_default="")
    answered_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    # Until the annotator confirms that they have read the answer as it now stands.
    is_unread = models.BooleanField(default=False, db_default=False)
    resolved_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    resolved_at = models.DateTimeField(null=True)
    # Rises with each change by a lead or reviewer, so that a stale page overwrites nothing.
    version = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        indexes = [
            models.Index(
                fields=["assignment"], condition=models.Q(resolved_at=None), name="open_flags"
            ),
            models.Index(
                fields=["assignment"], condition=models.Q(is_unread=True), name="unread_answers"
            ),
        ]

    @property
    def is_resolved(self) -> bool:
        return self.resolved_at is not None


class Notice(models.Model):
    """A lead's message to everyone in a campaign. Its text is never edited."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="notices")
    author = models.ForeignKey(Member, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)


class NoticeReceipt(models.Model):
    """A member's confirmation that they have read a notice."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="receipts", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["notice", "member"], name="one_receipt_each")
        ]
