"""Who is guessing, and the limits on guesses at links. Those on passwords are django-axes's."""

from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework.throttling import SimpleRateThrottle

from annotation.accounts import credentials

LIMIT, MINUTES = 20, 15


def client_address(request: HttpRequest) -> str | None:
    """Each proxy adds its caller to X-Forwarded-For. Anything before that, the client wrote."""
    hops = request.headers.get("X-Forwarded-For", "").split(",") if settings.PROXIES else []
    for given in (*hops[-settings.PROXIES :][:1], request.META.get("REMOTE_ADDR", "")):
        try:
            address = ip_address(given.strip())
        except ValueError:
            continue
        if isinstance(address, IPv6Address):
            # One household has a whole /64 to choose from.
            address = address.ipv4_mapped or ip_network((address.packed, 64), strict=False)[0]
        return str(address)
    return None  # on a Unix socket; an empty address would match no earlier guess


class Guesses(SimpleRateThrottle):
    """One address's wrong guesses at a subject. Only those count, unlike in DRF's own throttles."""

    def __init__(self, request: HttpRequest, subject: str) -> None:
        # DRF's own notation has no rate in quarters of an hour.
        self.rate, self.num_requests, self.duration = f"{LIMIT}/{MINUTES}m", LIMIT, MINUTES * 60
        self.request, self.subject = request, subject

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"guesses:{credentials.digest(f'{client_address(request)} {self.subject}')}"

    def throttle_success(self) -> bool:
        return True

    def are_used_up(self) -> bool:
        request: Any = self.request
        return not self.allow_request(request, request.resolver_match)

    def count(self) -> None:
        if not self.are_used_up():
            super().throttle_success()

    def refusal(self) -> HttpResponse:
        seconds = int(self.history[-1] + MINUTES * 60 - self.now) + 1
        context = {"minutes": -(-seconds // 60)}
        response = render(self.request, "accounts/throttled.html", context, status=429)
        response["Retry-After"] = seconds
        return response


def wrong_link(request: HttpRequest) -> HttpResponse | None:
    """Count it, and give the reply if there have been too many.

    A right link never comes here, so nobody's mistakes shut out the others at their address.
    """
    guesses = Guesses(request, "links")
    if guesses.are_used_up():
        return guesses.refusal()
    guesses.count()
    return None
