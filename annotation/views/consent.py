"""The page on which an annotator agrees to take part, or declines."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation.accounts import access, consent
from annotation.models import Member
from annotation.prolific import exits, places
from annotation.prolific.exits import has_completed
from annotation.views.accounts import first_page
from annotation.views.acting import reporting
from annotation.views.routing import Routes

routes = Routes(access.member_of)


@routes.form("consent/", "consent")
@never_cache
def consent_page(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    if not campaign.consent_text:
        return redirect(first_page(member))
    is_asked = member.is_annotator and not member.consented_at
    if "agree" in request.POST and member.is_annotator:
        with reporting(request), transaction.atomic():
            places.take_back(member)
            consent.agree(member, request.POST["agree"])
            return redirect("annotate", member.campaign.slug)
        return redirect("consent", member.campaign.slug)
    if "decline" in request.POST and is_asked:
        consent.decline(member)
        context = {
            "member": member,
            "has_work": consent.has_stored_work(member),
            "exit": exits.exit_for(member, "no_consent"),
            "has_completed": has_completed(member),
        }
        return render(request, "accounts/declined.html", context)
    given = consent.given_by(member)
    return render(
        request,
        "accounts/consent.html",
        {
            "member": member,
            "given": given,
            "text": given.text if given and member.consented_at else campaign.consent_text,
            "fingerprint": consent.fingerprint(campaign.consent_text),
        },
    )
