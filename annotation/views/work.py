"""The page on which someone annotates, and the way to each kind's results."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation import kinds
from annotation.accounts import access
from annotation.api.annotating import MAX_REASON_LENGTH
from annotation.engine.gates import needs_consent
from annotation.kinds.admissibility.pages import results as findings
from annotation.kinds.rating.pages import results
from annotation.kinds.translation.pages import translations
from annotation.models import Member, Participant
from annotation.prolific import entry, exits
from annotation.views.acting import actor

LETTER_KEYS = {"submit": "Enter", "guidelines": "g", "back": "b", "flag": "f", "skip": "s"}
RESULTS_PAGES = {
    "admissibility": findings.page,
    "translation": translations.overview,
    "rating": results.page,
}


def _judging_context(member: Member) -> dict[str, Any]:
    return {"questions": kinds.of(member.campaign).questions, "keys": LETTER_KEYS}


EDITOR_CONTEXTS: dict[str, Callable[[Member], dict[str, Any]]] = {
    "admissibility": _judging_context,
    "rating": _judging_context,
    "translation": translations.editor_context,
}


@login_required
def results_page(request: HttpRequest, slug: str) -> HttpResponse:
    return RESULTS_PAGES[access.member_of(request.user, slug).campaign.kind](request, slug)


@never_cache
@login_required
@ensure_csrf_cookie
def annotate(request: HttpRequest, slug: str) -> HttpResponse:
    own = Participant.objects.filter(member__person=actor(request), member__campaign__slug=slug)
    if removed := own.exclude(member__status=Member.Status.ACTIVE).first():
        context = {"refusal": entry.farewell(removed)}
        return render(request, "prolific/turned_away.html", context, status=403)
    member = access.member_of(request.user, slug)
    if not member.is_annotator:
        return redirect("results", slug)
    if needs_consent(member) and not exits.has_completed(member):  # they have come for their code
        return redirect("consent", slug)
    return render_workbench(request, member)


def render_workbench(
    request: HttpRequest, member: Member, *, is_preview: bool = False
) -> HttpResponse:
    context = {
        "is_preview": is_preview,
        "member": member,
        "campaign": member.campaign,
        **EDITOR_CONTEXTS[member.campaign.kind](member),
        "has_review": kinds.of(member.campaign).has_review,
        "max_reason_length": MAX_REASON_LENGTH,
    }
    return render(request, f"{member.campaign.kind}/annotate.html", context)
