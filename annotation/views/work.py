"""The page on which someone annotates, and the way to each kind's results."""

from dataclasses import asdict

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.gzip import gzip_page

from annotation import kinds
from annotation.accounts import access
from annotation.engine.gates import needs_consent
from annotation.messaging import inbox
from annotation.models import Member, Participant
from annotation.models.answers import MAX_REASON_LENGTH
from annotation.prolific import entry, exits
from annotation.views import kind_pages
from annotation.views.acting import actor
from annotation.views.routing import Routes

routes = Routes()


@routes.get("results/", "results", gate=access.member_of)
def results_page(request: HttpRequest, member: Member) -> HttpResponse:
    gate = access.reviewer_of if kinds.of(member.campaign).has_review else access.campaign_led_by
    gate(request.user, member.campaign.slug)
    return kind_pages.of(member.campaign).results(request, member)


# No gate, since a participant who was removed is told why.
@routes.get("campaigns/<slug:slug>/annotate/", "annotate")
@gzip_page  # long lists of options would otherwise outweigh the scripts
@never_cache
@ensure_csrf_cookie
def annotate(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        member = access.member_of(request.user, slug)
    except Http404:
        own = Participant.objects.filter(member__person=actor(request), member__campaign__slug=slug)
        if not (removed := own.first()):
            raise
        context = {"refusal": entry.farewell(removed)}
        return render(request, "prolific/turned_away.html", context, status=403)
    if not member.is_annotator:
        return redirect("results", slug)
    if needs_consent(member) and not exits.has_completed(member):  # they only need their code
        return redirect("consent", slug)
    return render_workbench(request, member, inbox=asdict(inbox.of(member)))


def render_workbench(
    request: HttpRequest, member: Member, *, is_preview: bool = False, **more: object
) -> HttpResponse:
    context = {
        "is_preview": is_preview,
        "member": member,
        "campaign": member.campaign,
        "questions": member.campaign.questions,
        "hides_source": kinds.of(member.campaign).hides_source(member.campaign),
        "keys": kind_pages.of(member.campaign).keys,
        "kind": kinds.of(member.campaign),
        "max_reason_length": MAX_REASON_LENGTH,
    }
    page = f"{member.campaign.kind}/annotate"
    return render(
        request, [f"{page}-{member.campaign.material}.html", f"{page}.html"], context | more
    )
