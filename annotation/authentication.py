from typing import Any

from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotation import credentials
from annotation.models import Credential, Person


class ApiTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Person, None]:
        if person := credentials.owner(key, Credential.Purpose.API):
            return person, None
        raise AuthenticationFailed("This token is not known.")


class PageAuthentication(SessionAuthentication):
    """Tabs share a login. A page says whose it is, so it never works under someone else's name."""

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        found = super().authenticate(request)
        expected = request.headers.get("Panch-Person")
        if found and expected and expected != str(found[0].pk):
            raise AuthenticationFailed("Someone else has signed in from this browser.")
        return found
