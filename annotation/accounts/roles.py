"""Change what a member may do, without ever leaving a campaign with no lead."""

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When

from annotation import audit, kinds
from annotation.accounts import credentials
from annotation.engine.leases import end_lease_of
from annotation.errors import Conflict
from annotation.models import Campaign, Member, Person
from corpora.errors import Refusal

Role = Member.Role
IS_LEADING = Q(role=Role.LEAD, status=Member.Status.ACTIVE, person__is_active=True)


def offered(campaign: Campaign) -> list[Role]:
    return [role for role in Role if role != Role.REVIEWER or kinds.of(campaign).has_review]


def check(campaign: Campaign, role: str) -> None:
    if role not in offered(campaign):
        raise Refusal(f"{campaign.kind} campaigns have no {role}s")


def leads(campaign: Campaign) -> QuerySet[Member]:
    return campaign.members.filter(IS_LEADING)


def by_rank(campaign: Campaign) -> QuerySet[Member]:
    rank = Case(When(role=Role.LEAD, then=0), When(role=Role.REVIEWER, then=1), default=2)
    return campaign.members.select_related("person").order_by(rank, "pk")


def needs_confirming(member: Member, role: str) -> bool:
    """A lead or reviewer who turns annotator may have seen the answers."""
    return role == Role.ANNOTATOR != member.role


@transaction.atomic
def change(member: Member, role: str, *, by: Person | None) -> None:
    check(member.campaign, role)
    credentials.require_account(member.person)
    if role != Role.LEAD:
        keep_another_lead(member)
    member.refresh_from_db(fields=["role", "status"])
    if member.status != Member.Status.ACTIVE:
        raise Conflict("someone who was removed has to be restored before their role can change")
    if role != member.role:
        detail = f"from {member.role} to {role}"
        member.role = role
        member.save(update_fields=["role"])
        end_lease_of(member)
        audit.record("Changed the role of", by=by, member=member, detail=detail)


def keep_another_lead(leaving: Member) -> None:
    """Locks the leads until commit, so that two of them cannot remove each other at once."""
    concerned = leaving.campaign.members.filter(IS_LEADING | Q(pk=leaving.pk)).order_by("pk")
    list(concerned.select_for_update(no_key=True, of=["self"]))
    if list(leads(leaving.campaign)) == [leaving]:
        raise Conflict("a campaign needs a lead, so make someone else one first")
