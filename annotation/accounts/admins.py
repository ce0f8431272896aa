"""Grant and withdraw site-wide rights. A site never loses its last admin."""

from django.db import transaction
from django.db.models import QuerySet

from annotation import audit
from annotation.accounts import credentials
from annotation.errors import Conflict
from annotation.models import Member, Person


def current() -> QuerySet[Person]:
    return Person.objects.filter(is_superuser=True, is_active=True)


def accounts() -> QuerySet[Person]:
    """Everyone but Prolific's participants, the names in votes files and those who were erased."""
    known = Person.objects.filter(erased_at=None)
    return known.exclude(memberships__origin__in=Member.Origin.values)


@transaction.atomic
def set_admin(person: Person, value: bool, *, by: Person | None) -> None:
    if not value:
        step_down(person)
    _set(person, "is_superuser", value, by, "Made an admin" if value else "Withdrew admin rights")


@transaction.atomic
def set_creator(person: Person, value: bool, *, by: Person | None) -> None:
    action = f"{'Granted' if value else 'Withdrew'} the right to create campaigns"
    _set(person, "may_create_campaigns", value, by, action)


@transaction.atomic
def set_active(person: Person, value: bool, *, by: Person | None) -> None:
    """A deactivated person's password, tokens and links do not work. Their answers still count."""
    if not value:
        if person == by:
            raise Conflict("you cannot deactivate yourself; another admin can")
        step_down(person)
    _set(person, "is_active", value, by, f"{'Reactivated' if value else 'Deactivated'} an account")


def step_down(person: Person) -> None:
    # Locked until commit, so that two admins cannot remove each other at the same time.
    if list(current().order_by("pk").select_for_update(no_key=True)) == [person]:
        raise Conflict("the site needs an admin, so make someone else one first")
    person.reset_links_made.all().delete()


def _set(person: Person, field: str, value: bool, by: Person | None, action: str) -> None:
    credentials.require_account(person)
    if Person.objects.filter(pk=person.pk).exclude(**{field: value}).update(**{field: value}):
        audit.record(action, by=by, detail=person.username)
    setattr(person, field, value)
