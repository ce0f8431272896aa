"""Request gold proposals, which are made from corruptions, and approve or dismiss them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.accounts import access
from annotation.kinds.admissibility import gold_proposals
from annotation.kinds.admissibility.forms.gold_proposals import ApprovalForm
from annotation.models import Campaign, GoldProposal
from annotation.views.acting import actor, as_sentence, reporting
from annotation.views.live import render_live
from annotation.views.routing import Routes
from corpora.errors import Refusal

routes = Routes(access.lead_of("admissibility"))


@routes.form("gold/drafts/", "gold-drafts")
def listing(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if request.method == "POST":
        with reporting(request):
            gold_proposals.request(campaign)
        return redirect("gold-drafts", campaign.slug)
    context = {
        "job": gold_proposals.JOB.latest(campaign.pk),
        "proposals": gold_proposals.waiting(campaign),
    }
    return render_live(
        request,
        "admissibility/gold_proposals.html",
        "admissibility/gold_proposal_list.html",
        context,
    )


@routes.form("gold/drafts/<int:pk>/", "gold-draft")
def review(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    proposal = get_object_or_404(GoldProposal, task__campaign=campaign, pk=pk)
    if "dismiss" in request.POST:
        gold_proposals.dismiss(proposal)
        return redirect("gold-drafts", campaign.slug)
    if not gold_proposals.waiting(campaign).filter(pk=pk).exists():
        messages.info(request, "That draft has been dealt with.")
        return redirect("gold-drafts", campaign.slug)
    form = ApprovalForm(request.POST if request.method == "POST" else None, proposal)
    if form.is_valid():
        chosen = {name: form.cleaned_data[name] for name in ("is_sound", "use")}
        try:
            gold_proposals.approve(proposal, texts=form.texts(), by=actor(request), **chosen)
        except Refusal as refusal:
            form.add_error(None, as_sentence(refusal))
        else:
            messages.success(
                request, f"Document {proposal.task.document.external_id} is saved as gold."
            )
            return redirect("gold-drafts", campaign.slug)
    context = {"proposal": proposal, "form": form}
    context["votes"] = proposal.task.seats.filter(assignment__state="submitted").count()
    return render(
        request, "admissibility/gold_proposal.html", context, status=400 if form.errors else 200
    )
