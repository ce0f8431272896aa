"""Members and invite links. As in the pages, people get in only by taking an invite."""

from datetime import datetime

from django.shortcuts import get_object_or_404

from annotation.accounts import access, addresses, consent, invites, members, roles
from annotation.api.calls import Call, page_of
from annotation.api.common import MemberShape
from annotation.api.routing import Routes
from annotation.api.shapes import about, at, optional
from annotation.errors import Conflict
from annotation.models import Campaign, Member

routes = Routes("People", access.campaign_led_by)


class ConsentShape:
    text: str
    created_at: datetime


class Membership:
    member: MemberShape
    consent: ConsentShape | None = about("What they last agreed to, which may be an earlier text.")


class NewRole:
    role: Member.Role
    confirmed: bool = about("Needed to make a lead or reviewer an annotator.", default=False)


class NewInvite:
    role: Member.Role = Member.Role.ANNOTATOR
    days: int = about(default=invites.DEFAULT_DAYS, min_value=1, max_value=invites.MAX_DAYS)
    uses: int = optional(
        f"By default {invites.DEFAULT_ANNOTATOR_USES} for annotators, and otherwise 1.",
        min_value=1,
        max_value=invites.MAX_USES,
    )


class InviteLink:
    link: str = about("It cannot be had again.")


class InviteShape:
    id: int = at("invite.pk")
    role: Member.Role = at("invite.role")
    maker: str = at("invite.maker.username")
    uses: int = at("invite.uses")
    max_uses: int = at("invite.max_uses")
    expires_at: datetime = at("invite.expires_at")
    obstacle: str = about("Why it lets nobody in, or empty if it works.")


@routes.post("invites/", InviteLink, body=NewInvite, status=201)
def create_invite(call: Call, campaign: Campaign) -> object:
    """Make a link by which people join."""
    path = invites.create(campaign, by=call.person, **call.body)
    return {"link": addresses.public(call.request, path)}


@routes.get("invites/", page_of(InviteShape))
def list_invites(call: Call, campaign: Campaign) -> object:
    """List the invites, newest first."""
    return call.page(
        invites.made_for(campaign),
        lambda some: ({"invite": one, "obstacle": invites.obstacle(one)} for one in some),
    )


@routes.delete("invites/<int:pk>/")
def revoke_invite(call: Call, campaign: Campaign, pk: int) -> None:
    """Revoke an invite. Those who joined by it stay."""
    invites.revoke(get_object_or_404(invites.made_for(campaign), pk=pk), by=call.person)


@routes.get("members/", page_of(MemberShape))
def list_members(call: Call, campaign: Campaign) -> object:
    """List the members."""
    return call.page(roles.by_rank(campaign))


@routes.get("members/<int:pk>/", Membership)
def read_member(call: Call, campaign: Campaign, pk: int) -> object:
    """Read a member, and their consent."""
    member = get_object_or_404(campaign.members, pk=pk)
    return {"member": member, "consent": consent.given_by(member)}


@routes.post("members/<int:pk>/role/", MemberShape, body=NewRole)
def change_role(call: Call, campaign: Campaign, pk: int) -> object:
    """Change a member's role."""
    member = get_object_or_404(campaign.members, pk=pk)
    if roles.needs_confirming(member, call.body["role"]) and not call.body["confirmed"]:
        raise Conflict(f'As a {member.role} they may know the answers. Send "confirmed": true.')
    roles.change(member, call.body["role"], by=call.person)
    return member


@routes.post("members/<int:pk>/remove/", MemberShape)
def remove_member(call: Call, campaign: Campaign, pk: int) -> object:
    """End someone's access. Their answers count, under a pseudonym."""
    members.dismiss(member := get_object_or_404(campaign.members, pk=pk), by=call.person)
    return member


@routes.post("members/<int:pk>/restore/", MemberShape)
def reinstate_member(call: Call, campaign: Campaign, pk: int) -> object:
    """Undo a removal."""
    members.reinstate(member := get_object_or_404(campaign.members, pk=pk), by=call.person)
    return member
