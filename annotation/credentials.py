"""API tokens and sign-in links."""

import hashlib
import secrets
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from annotation.models import Credential, Person

SIGN_IN_LINK_DAYS = 30


def new_api_token(person: Person) -> str:
    return _issue(person, Credential.Purpose.API, lifetime=None)


def new_sign_in_path(person: Person) -> str:
    """Reusable until it expires: it is also the way back after a login runs out."""
    secret = _issue(person, Credential.Purpose.SIGN_IN, timedelta(days=SIGN_IN_LINK_DAYS))
    return reverse("sign-in-link", args=[secret])


def revoke_all(person: Person) -> None:
    person.credentials.all().delete()
    # A session is tied to the password's hash, so a new one ends them all.
    person.set_unusable_password()
    person.save(update_fields=["password"])


def owner(secret: str, *purposes: str) -> Person | None:
    found = Credential.objects.filter(
        digest=_digest(secret), purpose__in=purposes, person__is_active=True
    )
    current = found.exclude(expires_at__lt=timezone.now()).select_related("person").first()
    return current.person if current else None


def _issue(person: Person, purpose: str, lifetime: timedelta | None) -> str:
    secret = secrets.token_hex(20)
    expires_at = timezone.now() + lifetime if lifetime else None
    person.credentials.create(purpose=purpose, digest=_digest(secret), expires_at=expires_at)
    return secret


def _digest(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()
