"""The page on which a lead posts notices, and sees who has read them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.accounts import access
from annotation.messaging import notices
from annotation.models import Member
from annotation.models.answers import MAX_REASON_LENGTH
from annotation.views.acting import as_sentence
from annotation.views.routing import Routes
from corpora.errors import Refusal

PER_PAGE = 10
routes = Routes(access.leading_member_of)


@routes.form("notices/", "notices")
def listing(request: HttpRequest, lead: Member) -> HttpResponse:
    text, refusal = request.POST.get("text", ""), ""
    if request.method == "POST":
        try:
            _, is_new = notices.post(text, by=lead)
        except Refusal as error:
            refusal = as_sentence(error)
        else:
            said = "The notice is posted." if is_new else "That notice stands already."
            messages.success(request, said)
            return redirect("notices", lead.campaign.slug)
    page = Paginator(notices.of(lead.campaign), PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "readerships": notices.readerships(lead.campaign, list(page)),
        "text": text,
        "max_length": MAX_REASON_LENGTH,
        "refusal": refusal,
    }
    return render(request, "messaging/notices.html", context, status=400 if refusal else 200)


@routes.post("notices/<int:pk>/withdraw/", "withdraw-notice")
def withdraw(request: HttpRequest, lead: Member, pk: int) -> HttpResponse:
    notices.withdraw(get_object_or_404(lead.campaign.notices, pk=pk), by=lead)
    messages.success(request, "The notice is taken back. Nobody is shown it any more.")
    return redirect("notices", lead.campaign.slug)
