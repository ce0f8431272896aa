"""Add people to a campaign, and remove them without deleting their work."""

from collections.abc import Sequence

from django.db import transaction

from annotation import audit
from annotation.accounts import credentials, people, roles
from annotation.engine import reseating
from annotation.engine.leases import end_lease_of
from annotation.errors import Conflict
from annotation.models import Campaign, Member, Person
from corpora.errors import Refusal


@transaction.atomic
def add(campaign: Campaign, name: str, *, role: str | None = None) -> Member:
    """Creates the person if new. A member keeps their role unless one is given."""
    roles.check(campaign, role or Member.Role.ANNOTATOR)
    person = people.find_or_register(name)
    credentials.require_account(person)
    member, is_new = campaign.members.get_or_create(
        person=person, defaults={"role": role or Member.Role.ANNOTATOR}
    )
    if member.status != Member.Status.ACTIVE:
        raise Refusal(
            f"{name!r} was removed from this campaign; `panch member restore` undoes that"
        )
    if is_new:
        audit.record("Added", by=None, member=member, detail=f"as {member.role}")
    elif role:
        roles.change(member, role, by=None)
    return member


def remove(member: Member, *, keep_votes: bool, by: Person | None = None, reason: str = "") -> None:
    """Either keep the votes, anonymised, or discard them and offer their seats to others."""
    status = Member.Status.ANONYMISED if keep_votes else Member.Status.EXCLUDED
    _set_status([member], status, by, reason)


def exclude_all(members: Sequence[Member], *, by: Person | None, reason: str) -> None:
    """Exclude members of one campaign together, so that none takes a seat that another frees."""
    _set_status(members, Member.Status.EXCLUDED, by, reason)


def restore(member: Member, *, by: Person | None = None) -> None:
    """Undo a removal. Discarded votes count again where their seat has not been refilled."""
    if not Person.objects.filter(pk=member.person_id).exclude(erased_at=None).exists():
        _set_status([member], Member.Status.ACTIVE, by, "")
    elif member.status == Member.Status.EXCLUDED:
        _set_status([member], Member.Status.ANONYMISED, by, "")  # only their votes return
    else:
        raise Conflict("this person was erased, and cannot come back")


def dismiss(member: Member, *, by: Person | None) -> None:
    """End someone's access and keep their work. It never undoes an exclusion."""
    if member.status == Member.Status.ACTIVE:
        remove(member, keep_votes=True, by=by)


def reinstate(member: Member, *, by: Person) -> None:
    """Undo `dismiss`, which changes no result."""
    if member.status == Member.Status.EXCLUDED and member.is_annotator:
        raise Conflict("they were excluded, so restore them from their record under Annotators")
    restore(member, by=by)


@transaction.atomic
def _set_status(
    members: Sequence[Member], status: Member.Status, by: Person | None, reason: str
) -> None:
    changed, recounted = [], []
    for member in members:
        if status != Member.Status.ACTIVE and member.is_lead:
            roles.keep_another_lead(member)
        member.status, row = status, Member.objects.filter(pk=member.pk)
        if (before := row.select_for_update(no_key=True).get().status) != status:
            row.update(status=status)
            changed.append(member)
            recounted += [member] if Member.Status.EXCLUDED in (before, status) else []
    if not changed:
        return
    campaign = changed[0].campaign
    campaign.corpus.lock()
    action = "Restored" if status == Member.Status.ACTIVE else status.label
    for member in changed:
        if status != Member.Status.ACTIVE:
            end_lease_of(member)
        audit.record(action, by=by, member=member, detail=reason)
    reseating.follow_status(campaign, recounted)
