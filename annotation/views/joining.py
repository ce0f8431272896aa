"""The pages behind invite, set-up and password-reset links. Opening one changes nothing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.accounts import access, credentials, invites, people, throttling
from annotation.authentication import start_session
from annotation.errors import Conflict, NotAllowed
from annotation.models import Credential, Invite, Person
from annotation.views import participant_cookie
from annotation.views.account_forms import NewcomerForm, NewPasswordForm
from annotation.views.accounts import first_page
from annotation.views.acting import as_sentence, reporting


@never_cache
@require_http_methods(["GET", "POST"])
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    if (invite := invites.find(secret)) is None:
        return _unknown(request, "It is not known. Check that you have all of it.")
    person = request.user if isinstance(request.user, Person) else None
    try:
        if person and invites.is_already_in(invite, person):
            return redirect(_way_in(invite, person))
    except NotAllowed as refusal:
        return _dead_end(request, as_sentence(refusal), 403)
    if reason := invites.obstacle(invite):
        return _dead_end(request, as_sentence(Conflict(reason)), 410)
    # A form from before signing in, or out, in another tab is shown anew.
    form = NewcomerForm(request.POST if "username" in request.POST else None)
    if "join" in request.POST if person else form.is_valid():
        with reporting(request):
            joining = person or form.person()
            invites.accept(invite, joining)
            if person is None:
                start_session(request, joining)
            return participant_cookie.remove(redirect(_way_in(invite, joining)))
    context = {"invite": invite, "form": form}
    return render(request, "accounts/invite.html", context, status=400 if request.POST else 200)


@never_cache
@require_http_methods(["GET", "POST"])
def reset(request: HttpRequest, secret: str) -> HttpResponse:
    if (link := credentials.find(secret, Credential.Purpose.RESET)) is None:
        return _unknown(request, "It has been used or has expired. An admin can make another.")
    form = NewPasswordForm(link.person, request.POST or None)
    if form.is_valid():
        try:
            person = people.reset_password(link, form.password)
        except Conflict as refusal:
            return _dead_end(request, as_sentence(refusal), 404)
        start_session(request, person)
        messages.success(request, "Your password is set.")
        return participant_cookie.remove(redirect("home"))
    context = {"person": link.person, "form": form}
    return render(request, "accounts/reset.html", context, status=400 if request.POST else 200)


def _way_in(invite: Invite, person: Person) -> str:
    if invite.campaign is None:
        return reverse("home")
    return first_page(access.member_of(person, invite.campaign.slug))


def _unknown(request: HttpRequest, reason: str) -> HttpResponse:
    return throttling.wrong_link(request) or _dead_end(request, reason, 404)


def _dead_end(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"reason": reason}, status=status)


urlpatterns = [
    path("invite/<slug:secret>/", invitation, name="invite"),
    path("reset/<slug:secret>/", reset, name="reset"),
]
