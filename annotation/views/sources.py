"""One source of a campaign: correct it, withdraw it, restore it, and read its versions."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation import kinds
from annotation.accounts import access
from annotation.corrections import correcting, history, withdrawing
from annotation.corrections.forms import CorrectionForm, WithdrawalForm
from annotation.errors import Conflict
from annotation.messaging import flags
from annotation.models import Campaign
from annotation.setup import documents
from annotation.views.acting import actor, as_sentence, reporting
from annotation.views.routing import Routes
from corpora.errors import Refusal
from corpora.models import Document

routes = Routes(access.campaign_led_by)


@routes.form("sources/<int:pk>/", "source")
def source(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    """The form comes back with what the correction would do, until that is confirmed."""
    document = get_object_or_404(documents.of(campaign), pk=pk)
    if request.method != "POST":
        return _render(request, campaign, document)
    form = CorrectionForm(request.POST)
    if not form.is_valid():
        return _render(request, campaign, document, 400, form=form, refusal=form.first_error)
    sent, refusal, status = form.cleaned_data, "", 200
    if sent["step"] in ("keep", "redo", "save") and sent["reviewed"] == form.fingerprint:
        try:
            said = correcting.correct(
                *(campaign, document, sent["source"], sent["summary"]),
                **{name: sent[name] for name in ("based_on", "answers", "note")},
                choice=None if sent["step"] == "save" else sent["step"],
                by=actor(request),
            )
        except Refusal as error:
            refusal, status = as_sentence(error), _status(error)
        else:
            messages.success(request, said)
            return redirect("source", campaign.slug, pk)
    elif sent["step"] in ("keep", "redo", "save"):
        refusal = "The text was edited after you looked at its changes. Look at them again."
    try:
        proposal = correcting.propose(campaign, document, sent["source"], sent["summary"])
    except Refusal as error:
        return _render(
            request, campaign, document, _status(error), form=form, refusal=as_sentence(error)
        )
    if proposal.differs and sent["based_on"] != proposal.based_on:
        refusal = (
            f"Someone saved version {proposal.based_on} while you were editing. The changes below "
            "are from their text, so check that yours undo none of theirs."
        )
    return _render(
        request, campaign, document, status, form=form, proposal=proposal, refusal=refusal
    )


@routes.form("sources/<int:pk>/withdraw/", "source-withdraw")
def withdraw(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    document = get_object_or_404(documents.of(campaign), pk=pk)
    form, refusal, status = WithdrawalForm(request.POST or None), "", 200
    if form.is_valid():
        try:
            said = withdrawing.withdraw(campaign, document, **form.cleaned_data, by=actor(request))
        except Refusal as error:
            refusal, status = as_sentence(error), _status(error)
        else:
            messages.success(request, said)
            return redirect("source", campaign.slug, pk)
    elif form.errors:
        refusal, status = form.first_error, 400
    page = "sources/withdraw.html"
    return _render(request, campaign, document, status, page, form=form, refusal=refusal)


@routes.post("sources/<int:pk>/restore/", "source-restore")
def restore(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    document = get_object_or_404(documents.of(campaign), pk=pk)
    with reporting(request):
        messages.success(request, withdrawing.restore(campaign, document, by=actor(request)))
    return redirect("source", campaign.slug, pk)


def _status(error: Refusal) -> int:
    return 409 if isinstance(error, Conflict) else 400


def _render(
    request: HttpRequest,
    campaign: Campaign,
    document: Document,
    status: int = 200,
    page: str = "sources/source.html",
    **more: Any,
) -> HttpResponse:
    context = {
        "kind": kinds.of(campaign),
        "standing": history.of(campaign, document),
        "flags": flags.about(campaign, document),
        "has_releases": campaign.releases.exists(),
        "has_models": campaign.trained_models.exists(),
        **more,
    }
    return render(request, page, context, status=status)
