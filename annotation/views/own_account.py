"""Someone's own password and API tokens."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.accounts import credentials, people
from annotation.models import Person
from annotation.views.account_forms import ChangePasswordForm, NewPasswordForm, TokenForm
from annotation.views.acting import actor
from annotation.views.handing_over import show_secret
from annotation.views.routing import Routes

routes = Routes()


@routes.form("account/", "account")
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    person = _owner(request)
    sent = request.POST if "new_password1" in request.POST else None
    password_form = (
        ChangePasswordForm(request, person, sent)
        if person.has_usable_password()
        else NewPasswordForm(person, sent)
    )
    token_form = TokenForm(request.POST if "label" in request.POST else None)
    if password_form.is_valid():
        people.set_password(person, password_form.password)
        update_session_auth_hash(request, person)
        messages.success(request, "Your password is set. Your other logins and links have ended.")
        return redirect("account")
    if token_form.is_valid():
        label = " ".join(token_form.cleaned_data["label"].split())
        token = credentials.new_api_token(person, label, by=person)
        show_secret(request, f"API token “{label}”", token)
        return redirect("account")
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "tokens": credentials.tokens(person),
    }
    return render(request, "accounts/account.html", context, status=400 if request.POST else 200)


@routes.post("account/tokens/<int:pk>/revoke/", "revoke-token")
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    credentials.revoke_token(get_object_or_404(credentials.tokens(_owner(request)), pk=pk))
    messages.success(request, "The token no longer works.")
    return redirect("account")


def _owner(request: HttpRequest) -> Person:
    if actor(request).is_guest:
        raise PermissionDenied("You came from Prolific, so you have no account to manage.")
    return actor(request)
