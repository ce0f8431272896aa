"""API tokens, sign-in links and password-reset links."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation import audit
from annotation.errors import NotAllowed
from annotation.models import Credential, Person
from corpora.errors import Refusal

Purpose = Credential.Purpose
SIGN_IN_LINK_DAYS = 30
RESET_LINK_DAYS = 2
# Recording every use would make each API call write to the database.
LAST_USE_PRECISION = timedelta(hours=1)


def new_api_token(person: Person, label: str = "", *, by: Person | None = None) -> str:
    audit.record("Made an API token", by=by, detail="" if by == person else person.username)
    return _issue(person, Purpose.API, label=label)


def new_sign_in_path(person: Person) -> str:
    """Reusable until it expires: it is also the way back after a login runs out."""
    secret = _issue(person, Purpose.SIGN_IN, days=SIGN_IN_LINK_DAYS)
    return reverse("sign-in-link", args=[secret])


@transaction.atomic
def new_reset_path(person: Person, *, by: Person | None) -> str:
    """Works once, and replaces any earlier one."""
    person.credentials.filter(purpose=Purpose.RESET).delete()
    secret = _issue(person, Purpose.RESET, days=RESET_LINK_DAYS, maker=by)
    audit.record("Made a password-reset link", by=by, detail=person.username)
    return reverse("reset", args=[secret])


def tokens(person: Person) -> QuerySet[Credential]:
    return person.credentials.filter(purpose=Purpose.API).order_by("-pk")


def revoke_token(token: Credential) -> None:
    if token.delete()[0]:
        audit.record("Revoked an API token", by=token.person)


def revoke_all(person: Person) -> None:
    person.credentials.all().delete()
    # A session is tied to the password's hash, so a new one ends them all.
    person.set_unusable_password()
    person.save(update_fields=["password"])


def find(secret: str, *purposes: str) -> Credential | None:
    found = Credential.objects.filter(
        digest=digest(secret), purpose__in=purposes, person__is_active=True
    )
    return found.exclude(expires_at__lt=timezone.now()).select_related("person").first()


def use(secret: str, *purposes: str) -> Credential | None:
    credential, now = find(secret, *purposes), timezone.now()
    if credential and not (
        credential.last_used_at and now - credential.last_used_at < LAST_USE_PRECISION
    ):
        Credential.objects.filter(pk=credential.pk).update(last_used_at=now)
    return credential


def require_account(person: Person) -> None:
    """Refuse erased people and guests. Anyone can type a Prolific id, so it earns no rights."""
    if person.erased_at:
        raise NotAllowed("this person was erased, and their account stays closed")
    if person.is_guest:
        raise NotAllowed(
            f"{person.username!r} came from Prolific or a votes file, and so cannot have a "
            "password, a token, a sign-in link, another role or another campaign"
        )


def new_secret() -> str:
    return secrets.token_hex(20)


def digest(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()


def _issue(person: Person, purpose: str, *, days: int | None = None, **fields: Any) -> str:
    require_account(person)
    if not person.is_active:
        raise Refusal(f"the account {person.username!r} is deactivated")
    secret = new_secret()
    expires_at = timezone.now() + timedelta(days=days) if days else None
    person.credentials.create(
        purpose=purpose, digest=digest(secret), expires_at=expires_at, **fields
    )
    return secret
