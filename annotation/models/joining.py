from django.db import models
from django.db.models import F, Q

from annotation.models.campaigns import Campaign, Member
from annotation.models.people import Person


class Invite(models.Model):
    """A link that lets people in. Only the hash of its secret is stored."""

    class Role(models.TextChoices):
        ANNOTATOR = "annotator"
        REVIEWER = "reviewer"
        LEAD = "lead"
        ADMIN = "admin"

    # Null for the site's own invites, where a lead is someone who may create campaigns.
    campaign = models.ForeignKey(Campaign, models.PROTECT, null=True, related_name="invites")
    # Null for a set-up link, which makes the first admin.
    maker = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    role = models.CharField(max_length=10, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    max_uses = models.PositiveIntegerField()
    uses = models.PositiveIntegerField(default=0)
    is_revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(uses__lte=F("max_uses")), name="uses_within_limit")
        ]


class Consent(models.Model):
    """The exact text that a member agreed to. The campaign's text may have changed since."""

    member = models.ForeignKey(Member, models.PROTECT, related_name="consents")
    text = models.TextField()  # Markdown
    created_at = models.DateTimeField(auto_now_add=True)
