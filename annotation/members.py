"""Add people to a campaign, and remove them without deleting their work."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from annotation import audit, engine, kinds
from annotation.engine.leases import end_lease_of
from annotation.models import Campaign, Member, Person
from corpora.errors import Refusal

MAX_NAME_LENGTH = 150


@transaction.atomic
def add(campaign: Campaign, name: str, *, role: str | None = None) -> Member:
    """Creates the person if new. A member keeps their role unless one is given."""
    name = Person.normalize_username(name).strip()
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise Refusal(f"{name!r} cannot be a name: use 1 to {MAX_NAME_LENGTH} printable characters")
    if role == Member.Role.REVIEWER and not kinds.of(campaign).has_review:
        raise Refusal(f"{campaign.kind} campaigns have no reviewers")
    person, _ = Person.objects.get_or_create(
        username=name, defaults={"password": make_password(None)}
    )
    member, _ = campaign.members.get_or_create(person=person)
    if member.status != Member.Status.ACTIVE:
        raise Refusal(
            f"{name!r} was removed from this campaign; `panch member restore` undoes that"
        )
    if role and role != member.role:
        member.role = role
        member.save(update_fields=["role"])
        end_lease_of(member)
    return member


def remove(member: Member, *, keep_votes: bool, by: Person | None = None, reason: str = "") -> None:
    """Either keep the votes, anonymised, or discard them and offer their seats to others."""
    status = Member.Status.ANONYMISED if keep_votes else Member.Status.EXCLUDED
    _set_status(member, status, by, reason)


def restore(member: Member, *, by: Person | None = None) -> None:
    """Undo a removal. Discarded votes count again where their seat has not been refilled."""
    _set_status(member, Member.Status.ACTIVE, by, "")


@transaction.atomic
def _set_status(member: Member, status: Member.Status, by: Person | None, reason: str) -> None:
    member.status = status
    if not Member.objects.filter(pk=member.pk).exclude(status=status).update(status=status):
        return
    member.campaign.corpus.lock()
    if status != Member.Status.ACTIVE:
        end_lease_of(member)
    engine.reseat(member.campaign)
    action = "Restored" if status == Member.Status.ACTIVE else status.label
    audit.record(action, by=by, member=member, detail=reason)
