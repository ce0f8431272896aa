"""Who may see what. A campaign or assignment that is not someone's does not exist for them."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404

from annotation import compiled, kinds
from annotation.models import Assignment, Campaign, Member, Person, Upload


def memberships(person: Any) -> QuerySet[Member]:
    active = Member.objects.filter(person=person, status=Member.Status.ACTIVE)
    return active.select_related("campaign").order_by("pk")


def member_of(person: Any, slug: str) -> Member:
    for member in _membership(person.pk, slug):
        return member
    raise Http404(f"You are not a member of a campaign {slug!r}.")


def campaign_led_by(person: Any, slug: str) -> Campaign:
    member = member_of(person, slug)
    if not member.is_lead:
        raise PermissionDenied("Only this campaign's leads see this.")
    return member.campaign


def judged_campaign_led_by(person: Any, slug: str) -> Campaign:
    """For the pages of kinds that ask questions about candidates."""
    campaign = campaign_led_by(person, slug)
    if not campaign.questions:
        raise Http404
    return campaign


def sentence_campaign_led_by(person: Any, slug: str) -> Campaign:
    """For the pages of kinds whose candidates Panch generates."""
    campaign = campaign_led_by(person, slug)
    if kinds.of(campaign).takes_chats:
        raise Http404
    return campaign


def campaign_of_kind_led_by(person: Any, slug: str, kind: str) -> Campaign:
    campaign = campaign_led_by(person, slug)
    if campaign.kind != kind:
        raise Http404
    return campaign


def annotator_in(campaign: Campaign, pk: int) -> Member:
    """For pausing and excluding. Never a lead, so that a campaign cannot lose its last one so."""
    if member := campaign.members.filter(pk=pk, role=Member.Role.ANNOTATOR).first():
        return member
    raise Http404(f"The campaign has no annotator {pk}.")


def admin(person: Any) -> Person:
    if not (isinstance(person, Person) and person.is_admin):
        raise PermissionDenied("Only the site's admins see this.")
    return person


def creator(person: Any) -> Person:
    if not (isinstance(person, Person) and (person.is_admin or person.may_create_campaigns)):
        raise PermissionDenied("An admin has to let you create campaigns.")
    return person


def reviewer_of(person: Any, slug: str) -> Member:
    """A reviewer or a lead of a campaign whose work is reviewed."""
    member = member_of(person, slug)
    if member.is_annotator:
        raise PermissionDenied("Only this campaign's reviewers and leads see others' work.")
    if not kinds.of(member.campaign).has_review:
        raise Http404
    return member


def own_upload(person: Any, key: UUID) -> Upload:
    """One that was sent to a campaign is theirs only while they lead it."""
    upload = Upload.objects.filter(person=person, pk=key).first()
    if upload is None:
        raise Http404("You have no such upload. It may have been discarded, or have expired.")
    if upload.campaign:
        campaign_led_by(person, upload.campaign.slug)
    return upload


def own_assignment(person: Any, pk: int) -> Assignment:
    for assignment in _own_assignment(person.pk, pk):
        return assignment
    raise Http404(f"You have no assignment {pk}.")


@compiled.rows
def _membership(person_id: int, slug: str) -> QuerySet[Member]:
    drafted = Assignment.objects.filter(member=OuterRef("pk"), has_draft=True)
    known = {"has_drafts": Exists(drafted)}  # fills the cached property
    return memberships(person_id).annotate(**known).filter(campaign__slug=slug)


@compiled.rows
def _own_assignment(person_id: int, pk: int) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(member__person=person_id, member__status=Member.Status.ACTIVE)
    return own.select_related("member__campaign", "task__document").filter(pk=pk)
