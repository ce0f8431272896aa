"""Everyone with an account, for the site's admins."""

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.accounts import access, admins, credentials, invites, people
from annotation.accounts.erasure import erasing
from annotation.models import Member
from annotation.views.account_forms import InviteForm
from annotation.views.acting import reporting
from annotation.views.handing_over import invite_rows, make_invite, show_link
from annotation.views.routing import Routes
from corpora.errors import Refusal

PAGE_SIZE = 50
# Each action sets a state and does not toggle it, so pressing twice is harmless.
ACTS = {
    "grant-admin": (admins.set_admin, True, "is an admin"),
    "withdraw-admin": (admins.set_admin, False, "is no longer an admin"),
    "grant-creator": (admins.set_creator, True, "may create campaigns"),
    "withdraw-creator": (admins.set_creator, False, "may no longer create campaigns"),
    "reactivate": (admins.set_active, True, "can sign in again"),
    "deactivate": (admins.set_active, False, "is deactivated"),
}
routes = Routes()


@routes.form("site/people/", "site-people")
@never_cache
def site_people(request: HttpRequest) -> HttpResponse:
    access.admin(request.user)
    form = InviteForm(None, request.POST or None)
    if form.is_valid():
        make_invite(request, None, form)
        return redirect("site-people")
    search = request.GET.get("q", "").replace("\0", "").strip()
    matches = Q(username__icontains=search) | Q(folded_name__contains=people.folded(search))
    in_campaigns = Count("memberships", filter=Q(memberships__status=Member.Status.ACTIVE))
    listed = admins.accounts().filter(matches).annotate(campaign_count=in_campaigns)
    listed = listed.order_by("-is_superuser", "-may_create_campaigns", Lower("username"), "pk")
    context = {
        "form": form,
        "invites": invite_rows(None),
        "search": search,
        "guests": {
            one.pk: erasing.describe(one) for one in erasing.known_as(search) if one.is_guest
        },
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "accounts/site_people.html", context, status=400 if form.errors else 200)


@routes.post("site/people/invites/<int:pk>/revoke/", "revoke-site-invite")
def revoke_invite(request: HttpRequest, pk: int) -> HttpResponse:
    admin = access.admin(request.user)
    with reporting(request, "The link no longer works."):
        invites.revoke(get_object_or_404(invites.made_for(None), pk=pk), by=admin)
    return redirect("site-people")


@routes.form("site/people/<int:pk>/", "site-person")
@never_cache
def site_person(request: HttpRequest, pk: int) -> HttpResponse:
    admin = access.admin(request.user)
    person = get_object_or_404(admins.accounts(), pk=pk)
    if request.method != "POST":
        context = {
            "person": person,
            "memberships": access.memberships(person),
            "led_alone": erasing.led_alone(person),
            "reset_days": credentials.RESET_LINK_DAYS,
        }
        return render(request, "accounts/site_person.html", context)
    act = request.POST.get("act", "")
    if act in ACTS:
        change, value, outcome = ACTS[act]
        with reporting(request, f"{person.username} {outcome}."):
            change(person, value, by=admin)
    else:
        with reporting(request):
            if act != "reset":
                raise Refusal("that is not something this page does")
            link = credentials.new_reset_path(person, by=admin)
            show_link(request, f"Password-reset link for {person.username}", link)
    if person == admin and not person.is_admin:
        return redirect("home")
    return redirect("site-person", pk)
