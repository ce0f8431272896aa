"""People's names and passwords."""

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction

from annotation import audit
from annotation.accounts import credentials
from annotation.errors import Conflict
from annotation.models import Credential, Person
from corpora.errors import Refusal

MAX_NAME_LENGTH = 150


def checked_name(name: str) -> str:
    name = Person.normalize_username(name).strip()
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise Refusal(f"{name!r} cannot be a name: use 1 to {MAX_NAME_LENGTH} printable characters")
    return name


def folded(name: str) -> str:
    return Person.normalize_username(name).strip().casefold()


def named(name: str) -> Person | None:
    """Whoever has this name, in any case."""
    if not (folded(name) and name.isprintable()):
        return None
    return (
        Person.objects.filter(username=name).first()
        or Person.objects.exclude(folded_name="").filter(folded_name=folded(name)).first()
    )


def unsaved(name: str, password: str | None = None) -> Person:
    """Hashing is slow by design, so it is done here, before any lock is taken."""
    name = checked_name(name)
    return Person(username=name, folded_name=folded(name), password=make_password(password))


def register(person: Person) -> Person:
    try:
        with transaction.atomic():
            person.save()
    except IntegrityError as error:
        raise Conflict(f"the name {person.username!r} is taken") from error
    return person


def find_or_register(name: str) -> Person:
    name = checked_name(name)
    person = named(name) or register(unsaved(name))
    if person.username != name:
        raise Conflict(f"{name!r} differs only in case from {person.username!r}, who exists")
    return person


def set_password(person: Person, password: str) -> None:
    """Also ends the person's other logins and their links. API tokens keep working."""
    credentials.require_account(person)
    person.set_password(password)
    with transaction.atomic():
        person.save(update_fields=["password"])
        person.credentials.exclude(purpose=Credential.Purpose.API).delete()
        audit.record("Set their password", by=person)


def reset_password(link: Credential, password: str) -> Person:
    """Also revokes every login, link and token, since the account may have been taken over."""
    person = link.person
    person.set_password(password)
    with transaction.atomic():
        # Of two requests with one link, only one deletes it.
        if not Credential.objects.filter(pk=link.pk).delete()[0]:
            raise Conflict("this link has been used")
        person.credentials.all().delete()
        person.save(update_fields=["password"])
        forget_failed_sign_ins(username=folded(person.username))
        audit.record("Set their password by a reset link", by=person)
    return person
