from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from annotation import access, credentials
from annotation.models import Credential, Person


@never_cache
@require_http_methods(["GET", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "accounts/sign_in.html")
    secret = request.POST.get("secret", "").strip().rstrip("/").rpartition("/")[2]
    return _enter(request, credentials.owner(secret, *Credential.Purpose))


@never_cache
@require_GET
def sign_in_link(request: HttpRequest, secret: str) -> HttpResponse:
    return _enter(request, credentials.owner(secret, Credential.Purpose.SIGN_IN))


def _enter(request: HttpRequest, person: Person | None) -> HttpResponse:
    if person is None:
        return render(request, "accounts/sign_in.html", {"refused": True}, status=403)
    login(request, person)
    match list(access.memberships(person)):
        case [member]:
            return redirect("annotate" if member.is_annotator else "results", member.campaign.slug)
    return redirect("home")
