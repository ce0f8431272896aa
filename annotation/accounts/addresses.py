"""Full addresses, as people outside reach the site."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from annotation.models import ProlificStudy


def public(request: HttpRequest, path: str) -> str:
    """Behind a proxy, the request does not know the address that people use."""
    site = settings.PUBLIC_URL.geturl().rstrip("/")
    return site + path if site else request.build_absolute_uri(path)


def of_study(request: HttpRequest, study: ProlificStudy) -> str:
    """Behind a proxy, the request's own scheme and host are not those that Prolific signed."""
    public, tail = settings.PUBLIC_URL, reverse("prolific-entry", args=[study.key])
    if public.netloc:
        return f"{public.scheme}://{public.netloc}{tail}"
    return request.build_absolute_uri(tail)
