"""The list of someone's campaigns, and the page on which they annotate."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation import access, progress
from annotation.api import MAX_REASON_LENGTH
from annotation.kinds.admissibility.questions import QUESTIONS


@login_required
def home(request: HttpRequest) -> HttpResponse:
    rows = [
        (member, progress.progress(member.campaign) if member.is_lead else None)
        for member in access.memberships(request.user)
    ]
    return render(request, "home.html", {"memberships": rows})


@never_cache
@login_required
@ensure_csrf_cookie
def annotate(request: HttpRequest, slug: str) -> HttpResponse:
    member = access.member_of(request.user, slug)
    if member.is_lead:
        return redirect("results", slug)
    context = {
        "member": member,
        "campaign": member.campaign,
        "questions": QUESTIONS,
        "max_reason_length": MAX_REASON_LENGTH,
    }
    return render(request, "admissibility/annotate.html", context)
