"""The forms for names, passwords, tokens and invites."""

from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm, UsernameField
from django.http import HttpRequest

from annotation.accounts import invites, people, roles
from annotation.models import Campaign, Person
from annotation.views.acting import as_sentence
from corpora.errors import Refusal

PASSWORD_HELP = "At least 10 characters, and neither a common password nor close to your name."


class SignInForm(AuthenticationForm):
    username = UsernameField(label="Name", widget=forms.TextInput({"autofocus": True}))
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That name and password do not match, or the account is deactivated."
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, label_suffix="", **kwargs)


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, person: Person, data: Any = None) -> None:
        super().__init__(person, data, label_suffix="")
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label = "The same again"
        self.fields["new_password2"].help_text = ""

    @property
    def password(self) -> str:
        return str(self.cleaned_data["new_password1"])


class ChangePasswordForm(NewPasswordForm):
    old_password = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    field_order = ["old_password"]

    def __init__(self, request: HttpRequest, person: Person, data: Any = None) -> None:
        super().__init__(person, data)
        self.request = request

    def clean_old_password(self) -> None:
        # Checked as a sign-in attempt, so that an open session cannot bypass the rate limit.
        guess = self.cleaned_data["old_password"]
        if authenticate(self.request, username=self.user.username, password=guess) is None:
            raise forms.ValidationError("That is not your current password.")


class NewcomerForm(NewPasswordForm):
    username = UsernameField(
        label="Name",
        help_text="You sign in with it, and leads see it beside your work.",
        max_length=people.MAX_NAME_LENGTH,
        widget=forms.TextInput({"autofocus": True}),
    )
    field_order = ["username"]

    def __init__(self, data: Any = None) -> None:
        super().__init__(Person(), data)
        self.fields["new_password1"].label = "Password"

    def clean_username(self) -> str:
        try:
            # The password validators compare the password with this name.
            self.user.username = people.checked_name(self.cleaned_data["username"])
        except Refusal as refusal:
            raise forms.ValidationError(as_sentence(refusal)) from refusal
        if people.named(self.user.username):
            raise forms.ValidationError("That name is taken. If it is yours, sign in instead.")
        return str(self.user.username)

    def person(self) -> Person:
        return people.unsaved(self.user.username, self.password)


class TokenForm(forms.Form):
    label = forms.CharField(label="What the new token is for", label_suffix="", max_length=60)


class InviteForm(forms.Form):
    role = forms.ChoiceField()
    days = forms.IntegerField(
        label="Days it lasts", min_value=1, max_value=invites.MAX_DAYS, initial=invites.DEFAULT_DAYS
    )
    uses = forms.IntegerField(
        label="People it lets in", min_value=1, max_value=invites.MAX_USES, required=False
    )

    def __init__(self, campaign: Campaign | None, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        offered = roles.offered(campaign) if campaign else invites.SITE_ROLES
        self.fields["role"] = forms.ChoiceField(choices=[(r.value, r.label) for r in offered])
        if campaign is None:
            del self.fields["uses"]
