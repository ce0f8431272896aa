"""Show a new token or link once. It crosses the redirect in a cookie, so a reload makes none."""

from django.contrib import messages
from django.http import HttpRequest

from annotation.accounts import addresses, invites
from annotation.models import Campaign
from annotation.views.account_forms import InviteForm
from annotation.views.acting import actor, reporting


def show_secret(request: HttpRequest, label: str, secret: str) -> None:
    messages.success(request, f"{label}\n{secret}", extra_tags="secret")


def show_link(request: HttpRequest, label: str, path: str) -> None:
    show_secret(request, label, addresses.public(request, path))


def make_invite(request: HttpRequest, campaign: Campaign | None, form: InviteForm) -> None:
    with reporting(request):
        path = invites.create(campaign, by=actor(request), **form.cleaned_data)
        show_link(request, f"Invite link for the role of {form.cleaned_data['role']}", path)


def invite_rows(campaign: Campaign | None) -> dict[str, list[dict[str, object]]]:
    rows = [{"invite": i, "obstacle": invites.obstacle(i)} for i in invites.made_for(campaign)]
    return {
        "working": [row for row in rows if not row["obstacle"]],
        "ended": [row for row in rows if row["obstacle"]],
    }
