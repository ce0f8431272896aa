from django.contrib.auth.models import AbstractUser
from django.db import models


class Person(AbstractUser):
    """Panch's own user model, since Django makes it hard to switch to one later."""

    may_create_campaigns = models.BooleanField(default=False, db_default=False)

    @property
    def is_admin(self) -> bool:
        return self.is_superuser


class Credential(models.Model):
    """A secret that proves who someone is. Only its hash is stored."""

    class Purpose(models.TextChoices):
        API = "api"
        SIGN_IN = "sign_in"

    person = models.ForeignKey(Person, models.CASCADE, related_name="credentials")
    purpose = models.CharField(max_length=10, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
