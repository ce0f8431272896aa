import secrets

from django.db import models

from annotation.models.people import Person
from corpora.models import Corpus
from generation.models import Run


class Campaign(models.Model):
    slug = models.SlugField(unique=True)
    kind = models.CharField(max_length=20)
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="campaigns")
    # If set, only this run's candidates become tasks.
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="campaigns")
    overlap = models.PositiveSmallIntegerField()
    lease_minutes = models.PositiveSmallIntegerField()
    is_simulated = models.BooleanField(default=False)
    # Kept beside the tasks, so that showing progress never counts them.
    task_count = models.PositiveIntegerField(default=0)
    last_seat_position = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(overlap__gte=1), name="overlap_is_positive")
        ]


def new_pseudonym() -> str:
    return f"annotator-{secrets.token_hex(4)}"


class Member(models.Model):
    class Role(models.TextChoices):
        ANNOTATOR = "annotator"
        REVIEWER = "reviewer"
        LEAD = "lead"

    class Status(models.TextChoices):
        ACTIVE = "active"
        ANONYMISED = "anonymised"  # removed; the answers count, under the pseudonym
        EXCLUDED = "excluded"  # removed; the answers are kept and do not count

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="members")
    person = models.ForeignKey(Person, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    pseudonym = models.CharField(max_length=40, default=new_pseudonym)
    # No seat up to this position is of use to the member, unless it has been reopened.
    seat_cursor = models.BigIntegerField(default=0)
    answered_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "person"], name="one_membership_each"),
            models.UniqueConstraint(fields=["campaign", "pseudonym"], name="one_pseudonym_each"),
        ]

    @property
    def name(self) -> str:
        return self.pseudonym if self.status == self.Status.ANONYMISED else self.person.username

    @property
    def is_annotator(self) -> bool:
        return self.role == self.Role.ANNOTATOR

    @property
    def is_lead(self) -> bool:
        return self.role == self.Role.LEAD
