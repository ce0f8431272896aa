"""Absolute URLs, for links that people open from outside the site."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotation.models import ProlificStudy


def public(request: HttpRequest, path: str) -> str:
    """Behind a proxy, the request does not know the address that people use."""
    site = settings.PUBLIC_URL.geturl().rstrip("/")
    return site + path if site else request.build_absolute_uri(path)


def of_study(request: HttpRequest, study: ProlificStudy) -> str:
    """The address that Prolific signs, which ignores any path in PANCH_URL."""
    site, path = settings.PUBLIC_URL, reverse("prolific-entry", args=[study.key])
    return f"{site.scheme}://{site.netloc}{path}" if site.netloc else public(request, path)
