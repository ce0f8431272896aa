"""The queue of disputed and flagged tasks, and the page on which a lead adjudicates one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.accounts import access
from annotation.models import Assignment, Flag, Ruling
from annotation.quality import answer_forms, disputes
from annotation.views.acting import actor

PER_PAGE = 25


@login_required
def queue(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    everything, settled = disputes.queue(campaign), "settled" in request.GET
    listed = [dispute for dispute in everything if dispute.is_settled == settled]
    page = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
    tasks = campaign.tasks.select_related("document").in_bulk([dispute.task for dispute in page])
    settled_count = sum(dispute.is_settled for dispute in everything)
    context = {
        "campaign": campaign,
        "page": page,
        "rows": [(tasks[dispute.task], dispute) for dispute in page],
        "settled": settled,
        "settled_count": settled_count,
        "open_count": len(everything) - settled_count,
    }
    return render(request, "quality/disputes.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def adjudicate(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    campaign = access.judged_campaign_led_by(request.user, slug)
    task = get_object_or_404(campaign.tasks, pk=pk)
    history = list(task.adjudications.select_related("author").order_by("-pk"))
    note = history[0].note if history else ""
    form = answer_forms.AdjudicationForm(
        request.POST or None, task, Ruling.standing([task]), note=note
    )
    if form.is_valid():
        disputes.adjudicate(task, form.answers(), note=form.cleaned_data["note"], by=actor(request))
        messages.success(request, f"Document {task.document.external_id} is adjudicated.")
        following = next((d for d in disputes.queue(campaign) if not d.is_settled), None)
        return (
            redirect("dispute", slug, following.task) if following else redirect("disputes", slug)
        )
    skipped = task.assignments.filter(state=Assignment.State.SKIPPED)
    flags = Flag.objects.filter(assignment__task=task).select_related("assignment__member__person")
    context = {
        "campaign": campaign,
        "task": task,
        "form": form,
        "rows": form.rows(answer_forms.votes_on(task)),
        "flags": flags.order_by("pk"),
        "skips": skipped.select_related("member__person"),
        "history": history,
    }
    return render(request, "quality/adjudicate.html", context, status=400 if form.errors else 200)


urlpatterns = [
    path("disputes/", queue, name="disputes"),
    path("disputes/<int:pk>/", adjudicate, name="dispute"),
]
