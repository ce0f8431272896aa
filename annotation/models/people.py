from functools import cached_property

from django.contrib.auth.models import AbstractUser
from django.db import models

from annotation import sql

AS_GUEST = "SELECT 1 FROM annotation_member WHERE person_id = %(person)s AND origin <> '' LIMIT 1"


class Person(AbstractUser):
    """Panch's own user model, since Django makes it hard to switch to one later."""

    may_create_campaigns = models.BooleanField(default=False, db_default=False)
    # The name without case, folded in Python: SQLite's own LOWER knows only ASCII.
    folded_name = models.TextField(blank=True, db_default="")
    # An erased person's row stays, without a name, because their answers refer to it.
    erased_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "user"
        verbose_name_plural = "users"
        constraints = [
            models.UniqueConstraint(
                fields=["folded_name"],
                condition=~models.Q(folded_name=""),
                name="one_person_per_name",
            )
        ]

    @property
    def is_admin(self) -> bool:
        return self.is_superuser

    @cached_property
    def is_guest(self) -> bool:
        """Whether they came from Prolific or a votes file, and so have proved no identity."""
        return bool(sql.first(AS_GUEST, person=self.pk))


class Credential(models.Model):
    """A secret that proves who someone is. Only its hash is stored."""

    class Purpose(models.TextChoices):
        API = "api"
        SIGN_IN = "sign_in"
        RESET = "reset"

    person = models.ForeignKey(Person, models.CASCADE, related_name="credentials")
    purpose = models.CharField(max_length=10, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=60, blank=True, db_default="")
    # The admin who made a reset link, which ends with their rights.
    maker = models.ForeignKey(Person, models.CASCADE, null=True, related_name="reset_links_made")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)
