"""A campaign's members and invite links, for its leads."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotation.accounts import access, consent, invites, members, roles
from annotation.models import Consent, Member
from annotation.views.account_forms import InviteForm
from annotation.views.acting import actor, reporting
from annotation.views.handing_over import invite_rows, make_invite

PAGE_SIZE = 50
Role = Member.Role


@never_cache
@login_required
@require_http_methods(["GET", "POST"])
def people(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.campaign_led_by(request.user, slug)
    form = InviteForm(campaign, request.POST or None)
    if form.is_valid():
        make_invite(request, campaign, form)
        return redirect("people", slug)
    has_ever_agreed = Exists(Consent.objects.filter(member=OuterRef("pk")))
    listed = roles.by_rank(campaign).annotate(has_ever_agreed=has_ever_agreed)
    context = {
        "campaign": campaign,
        "form": form,
        "default_uses": invites.DEFAULT_ANNOTATOR_USES,
        "invites": invite_rows(campaign),
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
        "has_annotators": listed.filter(role=Role.ANNOTATOR).exists(),
    }
    return render(request, "accounts/people.html", context, status=400 if form.errors else 200)


@login_required
@require_POST
def revoke_invite(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    made = invites.made_for(access.campaign_led_by(request.user, slug))
    with reporting(request, "The link no longer works. Those who joined by it stay."):
        invites.revoke(get_object_or_404(made, pk=pk), by=actor(request))
    return redirect("people", slug)


@login_required
@require_http_methods(["GET", "POST"])
def membership(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    member = _member(request, slug, pk)
    role = request.POST.get("role", member.role)
    must_confirm = roles.needs_confirming(member, role) and "confirmed" not in request.POST
    if request.method == "POST" and not must_confirm:
        with reporting(request, f"{member.name} now has the role of {role}."):
            roles.change(member, role, by=actor(request))
        return _back(request, member)
    context = {
        "campaign": member.campaign,
        "member": member,
        "roles": roles.offered(member.campaign),
        "must_confirm": must_confirm,
        "consent": consent.given_by(member),
    }
    return render(request, "accounts/member.html", context)


@login_required
@require_POST
def dismiss(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    member = _member(request, slug, pk)
    with reporting(request, f"{member.name} is removed, and is listed as {member.pseudonym}."):
        members.dismiss(member, by=actor(request))
    return _back(request, member)


@login_required
@require_POST
def reinstate(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    member = _member(request, slug, pk)
    with reporting(request, f"They are back, in the role of {member.role}."):
        members.reinstate(member, by=actor(request))
    return _back(request, member)


def _member(request: HttpRequest, slug: str, pk: int) -> Member:
    return get_object_or_404(access.campaign_led_by(request.user, slug).members, pk=pk)


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    if roles.leads(member.campaign).filter(person=actor(request)).exists():
        return redirect("people", member.campaign.slug)
    return redirect("home")


urlpatterns = [
    path("people/", people, name="people"),
    path("people/invites/<int:pk>/revoke/", revoke_invite, name="revoke-invite"),
    path("people/<int:pk>/", membership, name="member"),
    path("people/<int:pk>/remove/", dismiss, name="dismiss-member"),
    path("people/<int:pk>/restore/", reinstate, name="reinstate-member"),
]
