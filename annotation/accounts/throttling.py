"""Find the client's IP address, and limit its guesses at links. django-axes covers passwords."""

from ipaddress import IPv6Address, ip_address, ip_network
from math import ceil
from time import time

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.accounts import credentials

LIMIT, SECONDS = 20, 15 * 60


def client_address(request: HttpRequest) -> str | None:
    """Each of our proxies appends its caller to X-Forwarded-For. Earlier entries may be forged."""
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


class Guesses:
    """One address's recent wrong guesses at a subject. A DRF throttle would count right ones."""

    def __init__(self, request: HttpRequest, subject: str) -> None:
        self.request = request
        self.key = f"guesses:{credentials.digest(f'{client_address(request)} {subject}')}"

    def are_used_up(self) -> bool:
        return len(self._expiry_times()) >= LIMIT

    def count(self) -> None:
        if not self.are_used_up():
            cache.set(self.key, [*self._expiry_times(), time() + SECONDS], SECONDS)

    def refusal(self) -> HttpResponse:
        seconds = int(min(self._expiry_times(), default=time()) - time()) + 1
        context = {"minutes": ceil(seconds / 60)}
        response = render(self.request, "accounts/throttled.html", context, status=429)
        response["Retry-After"] = seconds
        return response

    def _expiry_times(self) -> list[float]:
        return [expiry for expiry in cache.get(self.key, []) if expiry > time()]


def wrong_link(request: HttpRequest) -> HttpResponse | None:
    """Count a request for an unknown link. Returns a 429 response if there have been too many.

    Valid links are never throttled, so one person's mistakes do not lock out a shared address.
    """
    guesses = Guesses(request, "links")
    if guesses.are_used_up():
        return guesses.refusal()
    guesses.count()
    return None
