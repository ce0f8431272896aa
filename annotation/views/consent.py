"""The page on which an annotator agrees to take part, or declines."""

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.accounts import access, consent
from annotation.prolific import exits, places
from annotation.prolific.exits import has_completed
from annotation.views.accounts import first_page
from annotation.views.acting import reporting


@never_cache
@login_required
@require_http_methods(["GET", "POST"])
def consent_page(request: HttpRequest, slug: str) -> HttpResponse:
    member = access.member_of(request.user, slug)
    campaign = member.campaign
    if not campaign.consent_text:
        return redirect(first_page(member))
    is_asked = member.is_annotator and not member.consented_at
    if "agree" in request.POST and member.is_annotator:
        with reporting(request), transaction.atomic():
            places.take_back(member)
            consent.agree(member, request.POST["agree"])
            return redirect("annotate", slug)
        return redirect("consent", slug)
    if "decline" in request.POST and is_asked:
        consent.decline(member)
        context = {
            "campaign": campaign,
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
            "campaign": campaign,
            "member": member,
            "given": given,
            "text": given.text if given and member.consented_at else campaign.consent_text,
            "fingerprint": consent.fingerprint(campaign.consent_text),
        },
    )


urlpatterns = [path("consent/", consent_page, name="consent")]
