"""The queue of disputed and flagged tasks, and the page on which a lead adjudicates one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.accounts import access
from annotation.messaging import flags
from annotation.models import Assignment, Campaign, Ruling
from annotation.models.work import for_listing
from annotation.quality import answer_forms, disputes
from annotation.views.acting import actor, number_in
from annotation.views.routing import Routes

PER_PAGE = 25
routes = Routes(access.judged_campaign_led_by)


@routes.get("disputes/", "disputes")
def queue(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    everything, settled = disputes.queue(campaign), "settled" in request.GET
    listed = [dispute for dispute in everything if dispute.is_settled == settled]
    page = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
    tasks = for_listing(campaign.tasks.all()).in_bulk([dispute.task for dispute in page])
    settled_count = sum(dispute.is_settled for dispute in everything)
    context = {
        "page": page,
        "rows": [(tasks[dispute.task], dispute) for dispute in page],
        "settled": settled,
        "settled_count": settled_count,
        "open_count": len(everything) - settled_count,
    }
    return render(request, "quality/disputes.html", context)


@routes.form("disputes/<int:pk>/", "dispute")
def adjudicate(request: HttpRequest, campaign: Campaign, pk: int) -> HttpResponse:
    task = get_object_or_404(campaign.tasks, pk=pk)
    if task.is_retired:
        if request.method == "POST":
            messages.error(
                request, "Your rulings were not saved, since this task no longer counts."
            )
        return redirect("set", campaign.slug, pk)
    history = list(task.adjudications.select_related("author").order_by("-pk"))
    note = history[0].note if history else ""
    form = answer_forms.AdjudicationForm(
        request.POST or None, task, Ruling.standing([task]), note=note
    )
    if form.is_valid():
        note, last_flag = form.cleaned_data["note"], number_in(request, "last_flag")
        disputes.adjudicate(task, form.answers(), note=note, by=actor(request), last_flag=last_flag)
        messages.success(request, f"Document {task.document.external_id} is adjudicated.")
        following = next((d for d in disputes.queue(campaign) if not d.is_settled), None)
        return (
            redirect("dispute", campaign.slug, following.task)
            if following
            else redirect("disputes", campaign.slug)
        )
    skipped = task.assignments.filter(state=Assignment.State.SKIPPED)
    raised = list(flags.on(task))
    context = {
        "task": task,
        "form": form,
        "rows": form.rows(answer_forms.votes_on(task)),
        "flags": raised,
        "last_flag": raised[-1].pk if raised else 0,
        "has_open_flags": not all(flag.is_resolved for flag in raised),
        "skips": skipped.select_related("member__person"),
        "history": history,
    }
    return render(request, "quality/adjudicate.html", context, status=400 if form.errors else 200)
