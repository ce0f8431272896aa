"""A campaign's members and invite links, for its leads."""

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.accounts import access, consent, invites, members, roles
from annotation.models import Campaign, Consent, Member
from annotation.views.account_forms import InviteForm
from annotation.views.acting import actor, reporting
from annotation.views.handing_over import invite_rows, make_invite
from annotation.views.routing import Routes

PAGE_SIZE = 50
Role = Member.Role
routes = Routes(access.campaign_led_by)


@routes.form("people/", "people")
@never_cache
def people(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = InviteForm(campaign, request.POST or None)
    if form.is_valid():
        make_invite(request, campaign, form)
        return redirect("people", campaign.slug)
    has_ever_agreed = Exists(Consent.objects.filter(member=OuterRef("pk")))
    listed = roles.by_rank(campaign).annotate(has_ever_agreed=has_ever_agreed)
    context = {
        "form": form,
        "default_uses": invites.DEFAULT_ANNOTATOR_USES,
        "invites": invite_rows(campaign),
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
        "has_annotators": listed.filter(role=Role.ANNOTATOR).exists(),
    }
    return render(request, "accounts/people.html", context, status=400 if form.errors else 200)


@routes.post("people/invites/<int:pk>/revoke/", "revoke-invite")
def revoke_invite(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    made = invites.made_for(campaign)
    with reporting(request, "The link no longer works. Those who joined by it stay."):
        invites.revoke(get_object_or_404(made, pk=pk), by=actor(request))
    return redirect("people", campaign.slug)


@routes.form("people/<int:pk>/", "member")
def membership(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    member = get_object_or_404(campaign.members, pk=pk)
    role = request.POST.get("role", member.role)
    must_confirm = roles.needs_confirming(member, role) and "confirmed" not in request.POST
    if request.method == "POST" and not must_confirm:
        with reporting(request, f"{member.name} now has the role of {role}."):
            roles.change(member, role, by=actor(request))
        return _back(request, member)
    context = {
        "member": member,
        "roles": roles.offered(member.campaign),
        "must_confirm": must_confirm,
        "consent": consent.given_by(member),
    }
    return render(request, "accounts/member.html", context)


@routes.post("people/<int:pk>/remove/", "dismiss-member")
def dismiss(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    member = get_object_or_404(campaign.members, pk=pk)
    with reporting(request, f"{member.name} is removed, and is listed as {member.pseudonym}."):
        members.dismiss(member, by=actor(request))
    return _back(request, member)


@routes.post("people/<int:pk>/restore/", "reinstate-member")
def reinstate(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    member = get_object_or_404(campaign.members, pk=pk)
    with reporting(request, f"They are back, in the role of {member.role}."):
        members.reinstate(member, by=actor(request))
    return _back(request, member)


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    if roles.leads(member.campaign).filter(person=actor(request)).exists():
        return redirect("people", member.campaign.slug)
    return redirect("home")
