"""Authenticate a request by its API token, its login cookie or a password."""

from collections.abc import Callable
from typing import Any

from axes.backends import AxesStandaloneBackend
from django.contrib.auth import login, logout
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest, HttpResponse
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotation import sql
from annotation.accounts import credentials, people
from annotation.models import Credential, Person

OPENING_TOKEN = "opening_token"


class ApiTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Person, None]:
        if token := credentials.use(key, Credential.Purpose.API):
            return token.person, None
        raise AuthenticationFailed("This token is not known.")


class PageAuthentication(SessionAuthentication):
    """The login cookie, checked against the person for whom the page was rendered.

    Tabs share the cookie, so an old tab would otherwise work as whoever signed in last.
    """

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        found = super().authenticate(request)
        expected = request.headers.get("Panch-Person")
        if found and expected and expected != str(found[0].pk):
            raise AuthenticationFailed("Someone else has signed in from this browser.")
        return found


class PasswordBackend(AxesStandaloneBackend, ModelBackend):
    """Django's password check, with case-insensitive names and django-axes's limit on guesses.

    Every stored login holds this class's dotted path. Moving or renaming it signs everyone out.
    """

    def authenticate(
        self, request: Any, username: str | None = None, password: str | None = None, **_: Any
    ) -> Any:
        AxesStandaloneBackend.authenticate(self, request, username, password)
        person = people.named(username or "")
        name = person.username if person else username
        return ModelBackend.authenticate(self, request, name, password)

    def get_user(self, user_id: int) -> Person | None:
        query = "SELECT {columns} FROM annotation_person AS person WHERE id = %(id)s AND is_active"
        return next(iter(sql.first(query, Person, id=user_id)), None)


def guessed_name(request: HttpRequest, given: dict[str, Any] | None) -> str:
    """The name that django-axes counts guesses under, so that changing case gains none."""
    return people.folded((given or request.POST).get("username") or "")


def start_session(request: HttpRequest, person: Person, opener: Credential | None = None) -> None:
    login(request, person)
    by_token = opener and opener.purpose == Credential.Purpose.API
    request.session[OPENING_TOKEN] = opener.pk if opener and by_token else None


def end_revoked_sessions(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware: a login that was opened by pasting a token ends with that token."""

    def middleware(request: HttpRequest) -> HttpResponse:
        token = request.session.get(OPENING_TOKEN)
        if token and not Credential.objects.filter(pk=token).exists():
            logout(request)
        return respond(request)

    return middleware
